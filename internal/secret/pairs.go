package secret

import "strings"

// pairs masks the values of secret-like names anywhere within a word, as in
// -Ddb.password=x, ?token=x&page=2 and {"secret":"x"}.
func (r *reader) pairs(word string) string {
	var out strings.Builder
	done := 0       // how much of the word is in out
	plainUntil := 0 // the end of a quoted part that is read as any other
	for i := 0; i < len(word); i++ {
		if inName(word[i]) {
			continue
		}
		if i >= plainUntil {
			q, ok := quotedAt(word, i)
			plainUntil = i + q.length()
			if ok && hasSpace(q.inside) {
				out.WriteString(word[done:i] + q.open + r.nested(q.inside, anything) + q.close)
				done = plainUntil
				i = done - 1
				continue
			}
		}
		s, inQuery := secrecyAt(word, i)
		if s == harmless {
			continue
		}
		value := word[i+1:]
		if rest, masked := strings.CutPrefix(value, Mask); masked {
			i = len(word) - len(rest) - 1
			continue
		}
		if inQuery {
			value, _, _ = strings.Cut(value, "&")
		}
		if i < plainUntil && isQuote(word[len(word)-1]) && plainUntil == len(word) {
			value = strings.TrimSuffix(value, word[len(word)-1:])
		}
		if schemes[strings.ToLower(value)] {
			r.expect(certain)
		} else if s.covers(value) {
			out.WriteString(word[done:i+1] + Mask)
			done = i + 1 + len(value)
		}
		i += len(value)
	}
	return out.String() + word[done:]
}

// secrecyAt judges the name before a position in a word, if a value starts after it.
func secrecyAt(word string, at int) (s secrecy, inQuery bool) {
	if word[at] != '=' && word[at] != ':' {
		return harmless, false
	}
	head := strings.TrimRight(word[:at], `"'\]`)
	name := tail(head, inName)
	before := strings.TrimSuffix(head, name)
	if word[at] == ':' {
		// A colon also parts a file from its line, a host from its path, and the names of C++.
		isKey := len(head) < at || !strings.Contains(name, ".") && (before == "" || strings.HasSuffix(before, "="))
		if !isKey || strings.HasPrefix(word[at+1:], ":") || strings.HasPrefix(word[at+1:], "/") {
			return harmless, false
		}
		return namesSecret(name), false
	}
	inQuery = strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&") || strings.HasSuffix(before, "#")
	s = secrecyOf(name)
	switch {
	case s == doubtful && strings.HasSuffix(before, "/"): // a folder of a partitioned data set
		return harmless, false
	case s == harmless && inQuery && name == "code":
		return doubtful, true
	}
	return s, inQuery
}

// namesSecret judges a name before a colon. Sentences have those too, so the
// commonest words do not count by themselves.
func namesSecret(name string) secrecy {
	if everydayWords[strings.ToLower(name)] {
		return harmless
	}
	return secrecyOf(name)
}

// maskLogin masks the password in user:password. Two numbers are a user and a group.
func maskLogin(word string) string {
	user, password, _ := strings.Cut(word, ":")
	if all(user, inNumber) && all(password, inNumber) || strings.HasPrefix(password, "//") {
		return word
	}
	return user + ":" + hide(password)
}
