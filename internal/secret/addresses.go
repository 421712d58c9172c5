package secret

import "strings"

// maskAddresses masks the credentials in URLs and in user:password@host.
func maskAddresses(text string) string {
	if !containsAny(text, "://", "@") {
		return text
	}
	var out strings.Builder
	for text != "" {
		length := max(1, span(text, func(c byte) bool { return !isSpace(c) }))
		scheme := ""
		for i, part := range strings.Split(text[:length], "://") {
			if i == 0 {
				out.WriteString(maskBareLogin(part))
			} else {
				out.WriteString("://" + maskURL(scheme, part))
			}
			scheme = tail(part, isLetter)
		}
		text = text[length:]
	}
	return out.String()
}

// maskURL masks what follows the :// of a URL.
func maskURL(scheme, rest string) string {
	authority := rest[:span(rest, func(c byte) bool { return c != '/' && c != '?' })]
	at := strings.LastIndexByte(authority, '@')
	_, port, hasColon := strings.Cut(authority, ":")
	if hasColon && !all(port, isDigit) && at < 0 && !strings.HasPrefix(authority, "[") && !isDigest(rest) {
		at = strings.LastIndexByte(rest, '@') // the password has a slash
	}
	// Elsewhere than in SSH, a token may stand in the place of the user.
	if at <= 0 || scheme == "ssh" && !strings.Contains(rest[:at], ":") || isDigest(rest[at:]) {
		return maskWebhook(rest)
	}
	return Mask + "@" + maskWebhook(rest[at+1:])
}

// isDigest reports whether text ends as the name of a container's image may.
func isDigest(text string) bool {
	return strings.HasPrefix(text[strings.LastIndexByte(text, '@')+1:], "sha256:")
}

// maskWebhook masks the path of an address that is a credential by itself.
func maskWebhook(address string) string {
	host, path, _ := strings.Cut(address, "/")
	lower := strings.ToLower(address)
	isHook := containsAny(strings.ToLower(host), "hook", "api.telegram.org", "hc-ping.com", "ntfy.sh") ||
		host != "" && containsAny(lower, "/webhook", "/hooks/", "/hook/")
	if !isHook || path == "" {
		return address
	}
	closing := tail(path, func(c byte) bool { return strings.IndexByte(`"'\);,`, c) >= 0 })
	return host + "/" + hide(strings.TrimSuffix(path, closing)) + closing
}

// maskBareLogin masks user:password@host, which has no scheme.
func maskBareLogin(word string) string {
	at := strings.LastIndexByte(word, '@')
	if at < 0 || at+1 == len(word) || isDigest(word) {
		return word
	}
	head, password, found := strings.Cut(word[:at], ":")
	user := tail(head, inName)
	// A path after a host, a name of C++ and a source line have colons too.
	if !found || user == "" || user == "mailto" || password == "" || password[0] == '/' || password[0] == ':' {
		return word
	}
	// So have a range with a step, as 1:10@2, and the versions in a package's spec, as gcc@12:13%gcc@11.
	if all(user, inNumber) && all(word[at+1:], inNumber) && strings.Count(word[at:], ".") < 3 {
		return word
	}
	return head + ":" + hide(password) + word[at:]
}

// tokenPrefixes start the tokens of well-known services, which need no name to give them away.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "hf_", "xoxb-", "xoxp-", "sk-", "sk_live_",
	"AKIA", "ASIA", "AIza", "eyJ", "pypi-", "npm_",
}

func maskTokens(text string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		word := text[i : i+span(text[i:], inName)]
		if isToken(word) {
			out.WriteString(text[done:i] + Mask)
			done = i + len(word)
		}
		i += len(word) + 1
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// isToken looks for a known prefix, and for a longer run of letters and digits than a file's name has.
func isToken(word string) bool {
	const shortest = 20
	if len(word) < shortest {
		return false
	}
	for _, prefix := range tokenPrefixes {
		if !strings.HasPrefix(word, prefix) {
			continue
		}
		for part := range strings.FieldsFuncSeq(word, func(c rune) bool { return !isAlnum(byte(c)) }) {
			if len(part) >= shortest && part != strings.ToLower(part) {
				return true
			}
		}
	}
	return false
}
