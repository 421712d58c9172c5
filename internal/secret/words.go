package secret

import (
	"path"
	"strings"
)

// role is what the words before a word make of it.
type role int

const (
	anything      role = iota
	secretValue        // after --password
	assignment         // after -x
	assignments        // after --export, with commas between them
	variableName       // after -genv
	variableValue      // after -genv NAME
	login              // after -u, as user:password
	definition         // after a compiler's -D
	script             // after a shell's -c
	parameterName      // after --mca
)

var optionRoles = map[string]role{
	"-x": assignment, "-e": assignment, "-E": assignment, "--setenv": assignment,
	"--export": assignments, "--env": assignments, "--envs": assignments, "--env-set": assignments,
	"-genv": variableName, "--genv": variableName, "-env": variableName, "setenv": variableName,
	"-u": login, "-U": login, "--user": login, "--proxy-user": login,
	"-D": definition, "-c": script, "-lc": script,
	"-mca": parameterName, "--mca": parameterName, "--gmca": parameterName,
}

// passwordOptions has the programs that take a password after a short option.
var passwordOptions = map[string]string{
	"sshpass": "-p", "mysql": "-p", "mysqldump": "-p", "mariadb": "-p", "mongosh": "-p", "login": "-p",
	"redis-cli": "-a", "ipmitool": "-P", "sqlcmd": "-P",
}

// shellKeywords may stand before a command's variables.
var shellKeywords = setOf("time do then else if while until { !")

// variableSetters take variables as their arguments.
var variableSetters = setOf("env export declare sudo")

// maxDepth limits how often a text is read again for quotes within quotes.
const maxDepth = 6

// reader masks the words of a text in their order.
type reader struct {
	command bool // a bare NAME=value may set a variable
	depth   int

	next      role
	secrecy   secrecy // of the name before this word
	variable  string  // whose value comes next
	setting   bool    // every NAME=value here sets a variable, as before a program or after env
	arguments bool    // these are the measured program's own arguments
	qualified bool    // the word before makes a key a secret one, as in "API key: x"
	program   string  // the last one whose short options are known
}

func maskWords(text string, command bool, depth int) string {
	if depth > maxDepth {
		return hide(text)
	}
	r := reader{command: command, depth: depth, setting: command}
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		length := 1
		opensCommand := (text[0] == '(' || text[0] == '`') && r.next == anything
		if isSpace(text[0]) || opensCommand {
			out.WriteByte(text[0])
			if text[0] == '\n' {
				r.startCommand()
			}
		} else {
			length = wordLength(text)
			out.WriteString(r.word(text[:length]))
		}
		text = text[length:]
	}
	return out.String()
}

func (r *reader) startCommand() {
	r.setting = r.command
	r.arguments = false
}

// word masks one word, and notes what it means for the next.
func (r *reader) word(word string) string {
	if word != "" && operatorLength(word) == len(word) {
		*r = reader{command: r.command, depth: r.depth, setting: r.command}
		return word
	}
	role := r.next
	r.next = anything
	switch {
	case role == variableValue:
		return r.value(r.variable, word)
	case role == secretValue && linkingWords[strings.ToLower(word)]:
		r.next = secretValue
		return word
	case role == secretValue && isValue(word) && r.secrecy.covers(word):
		return hide(word)
	case (word == "=" || word == ":") && r.secrecy != harmless:
		r.next = secretValue
		return word
	}
	afterQualifier := r.qualified
	r.qualified = keyKinds[strings.ToLower(word)]
	if afterQualifier && strings.EqualFold(word, "key:") {
		r.expect(doubtful)
		return word
	}
	r.secrecy = harmless
	q, ok := whollyQuoted(word)
	if !ok {
		return r.unquoted(word, role)
	}
	if hasSpace(q.inside) && !r.isOneValue(q.inside, role) {
		r.setting = false
		return q.open + r.nested(q.inside, role) + q.close
	}
	return q.open + r.unquoted(q.inside, role) + q.close
}

// isOneValue tells "NAME=a b" from a quoted command or sentence.
func (r *reader) isOneValue(text string, role role) bool {
	name := text[:span(text, inName)]
	if role == assignments && strings.HasPrefix(text[len(name):], ",") { // "ALL,A=a b"
		return true
	}
	if role == script || !strings.HasPrefix(text[len(name):], "=") {
		return role == login
	}
	return r.setsVariable(name, role) || secrecyOf(name) != harmless
}

// nested masks the text between quotes.
func (r *reader) nested(text string, role role) string {
	header, value, found := strings.Cut(text, ": ")
	if found && all(header, inName) && namesSecret(header) != harmless {
		return header + ": " + hide(value)
	}
	return maskWords(text, role == script || r.command && !r.arguments, r.depth+1)
}

func (r *reader) unquoted(word string, role role) string {
	if name, value, ok := cutAssignment(word); ok && r.setsVariable(name, role) {
		if role == assignments {
			return r.list(word)
		}
		return name + "=" + r.value(name, value)
	}
	switch {
	case role == assignments && strings.Contains(word, ","):
		return r.list(word)
	case role == variableName && all(word, inVariable) && (!r.arguments || isUpperCase(word)):
		r.next = variableValue
		r.variable = word
		return word
	case role == login && strings.Contains(word, ":"):
		return maskLogin(word)
	}
	if masked, ok := r.attached(word); ok {
		return masked
	}
	r.note(word, role)
	return r.pairs(word)
}

// attached masks an option that has its value in the same word.
func (r *reader) attached(word string) (masked string, ok bool) {
	if option := passwordOptions[r.program]; option != "" && len(word) > len(option) && word[:len(option)] == option {
		r.program = ""
		return option + hide(word[len(option):]), true
	}
	option, value, found := strings.Cut(word, "=")
	if found && optionRoles[option] != anything && isOption(option) && r.depth < maxDepth {
		inner := *r
		inner.next = optionRoles[option]
		inner.depth++
		return option + "=" + inner.word(value), true
	}
	for _, option := range [...]string{"-x", "-e"} {
		rest, hasOption := strings.CutPrefix(word, option)
		if !hasOption {
			continue
		}
		name, value, assigns := cutAssignment(rest)
		if assigns && isUpperCase(name) && strings.Contains(name, "_") {
			return option + name + "=" + r.value(name, value), true
		}
	}
	if strings.HasPrefix(word, "-u") && strings.Contains(word, ":") && !found {
		return maskLogin(word), true
	}
	return "", false
}

// note works out what a word makes of those after it.
func (r *reader) note(word string, role role) {
	program := path.Base(word)
	r.next = optionRoles[word]
	r.arguments = r.arguments || isProgram(word)
	precedesProgram := isOption(word) || role != anything || shellKeywords[word]
	r.setting = variableSetters[program] || r.setting && precedesProgram
	switch {
	case program == "qsub":
		r.program = program
	case r.program == "qsub" && word == "-v":
		r.next = assignments
	case passwordOptions[program] != "":
		r.program = program
	case word != "" && word == passwordOptions[r.program]:
		r.program = ""
		r.expect(certain)
	case r.program == "sshpass" && !isOption(word): // the options from here on are another program's
		r.program = ""
	case strings.HasSuffix(word, ":"):
		r.expect(namesSecret(tail(strings.TrimRight(word, `:"'\`), inName)))
	case all(word, inName):
		r.secrecy = secrecyOf(word)
		isPassword := passwordWords[strings.ToLower(tail(word, isLetter))]
		// A definition without a value takes none from the next word.
		if isOption(word) && !strings.HasPrefix(word, "-D") || role == parameterName || isPassword && role != assignment {
			r.expect(r.secrecy)
		}
	}
}

// expect notes that the next word is the value of a name.
func (r *reader) expect(s secrecy) {
	if s != harmless {
		r.secrecy = s
		r.next = secretValue
	}
}

func isOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && all(name, inName)
}

// isValue reports whether a word after a secret-like option is its value. A random token may
// start with a dash, and unlike an option has digits and both cases, and no = after them.
func isValue(word string) bool {
	if !isOption(word) {
		return !isProgram(word)
	}
	const shortest = 12
	hasBothCases := word != strings.ToLower(word) && !isUpperCase(word)
	return len(word) >= shortest && hasBothCases && strings.ContainsAny(word, "0123456789") &&
		!strings.Contains(word, "=")
}

// isProgram reports whether a word is MAQAO's placeholder for the measured program.
func isProgram(word string) bool { return word == "<executable>" || word == "<binary>" }

func isUpperCase(name string) bool { return name == strings.ToUpper(name) }
