package secret

import (
	"slices"
	"strconv"
	"strings"
)

// secrecy is how strongly a name suggests that its value is a secret.
type secrecy int

const (
	harmless secrecy = iota
	doubtful         // as key and pass, which have everyday meanings too
	certain
)

var (
	doubtfulWords = setOf("key keys pass pw pwd token auth oauth pat jwt dsn sig signature creds cred psk sas otp" +
		" totp sessionid")
	// These end in a doubtful word by chance, or are a compiler's options.
	innocentWords = setOf("bypass compass multipass lowpass highpass bandpass onepass twopass subpass rpass fpass" +
		" monkey hotkey turkey sortkey npass ipass nkey")
	// A name that ends in one of these tells of a secret, and does not hold it.
	descriptions = setOf("file files path dir directory size length len count bits type method mode name env stdin" +
		" limit timeout policy prompt")
	// One of these makes the doubtful word after it an everyday one.
	qualifiers = setOf("no max min num n per sort primary foreign partition cache group join public eos bos pad unk" +
		" first second last single two multi low high print")
	// A number under one of these is no setting.
	numericSecrets = setOf("pin cvv account license licence salt session")
	// A name that ends in one of these holds what the word before it says. Digits are dropped, as in b64.
	holders = setOf("id value string str header code hex b base data")
	// These say that there is no secret, or are the types that a macro may stand for.
	plainValues = setOf("none null int long short char float double unsigned size_t int32_t int64_t uint32_t uint64_t")

	// These may stand between a secret's name and its value.
	linkingWords = setOf("bearer basic token digest negotiate is was = :")
	schemes      = setOf("bearer basic token")
	// These make a key a secret one, as in "API key: x".
	keyKinds = setOf("api access secret private license licence")
	// These take the next word for their value, even in a sentence.
	passwordWords = setOf("password passwd passphrase bearer")
	everydayWords = setOf("key keys pass signature")

	relativeRoots = setOf(". .. ~")
	booleans      = setOf("true false yes no on off enable disable enabled disabled")
	units         = setOf("k m g t b kb mb gb tb kib mib gib tib s ms us ns %")

	steeringNames = setOf("PATH LD_LIBRARY_PATH LD_PRELOAD LD_BIND_NOW PYTHONPATH GLIBC_TUNABLES TMPDIR LANG LC_ALL" +
		" CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES ZE_AFFINITY_MASK" +
		" ONEAPI_DEVICE_SELECTOR SLURM_CPU_BIND SLURM_MEM_BIND SLURM_DISTRIBUTION SLURM_HINT SLURM_MPI_TYPE" +
		" CC CXX FC CFLAGS CXXFLAGS FFLAGS FCFLAGS LDFLAGS")
	steeringPrefixes = strings.Fields("OMP_ KMP_ GOMP_ LIBOMP_ MKL_ OPENBLAS_ BLIS_ TBB_" +
		" MALLOC_ HUGETLB_ GFORTRAN_ KOKKOS_" +
		" ONEDNN_ DNNL_ UCX_ FI_ PSM2_ NCCL_ MPICH_ MV2_ I_MPI_PIN I_MPI_FABRICS I_MPI_ADJUST_ I_MPI_OFI_" +
		" I_MPI_SHM I_MPI_DEBUG I_MPI_ASYNC_ I_MPI_THREAD_ I_MPI_PERHOST OMPI_MCA_btl OMPI_MCA_pml OMPI_MCA_mtl" +
		" OMPI_MCA_osc OMPI_MCA_coll OMPI_MCA_io OMPI_MCA_mpi_ OMPI_MCA_hwloc_ OMPI_MCA_rmaps_")
)

// appendWords splits a name such as --db.apiKey2 into words in lower case, less its digits.
func appendWords(words []string, name string) []string {
	for name != "" {
		length := span(name, isUpper)
		length += span(name[length:], isLower)
		if length > 0 {
			words = append(words, strings.ToLower(name[:length]))
		}
		name = name[max(length, 1):]
	}
	return words
}

// certainParts mean a secret anywhere in a name. They are filed under their first letters.
var certainParts = [256][]string{
	'a': {"apikey", "api_key", "api-key", "accesskey", "authoriz", "authoris"},
	'b': {"bearer"},
	'c': {"credential", "cookie"},
	'p': {"passw", "passphrase", "passcode", "privatekey"},
	's': {"secret", "sshpass"},
	'w': {"webhook"},
}

func isCertain(name string) bool {
	lower := strings.ToLower(name)
	for i := range len(lower) {
		for _, part := range certainParts[lower[i]] {
			if strings.HasPrefix(lower[i:], part) {
				return true
			}
		}
	}
	return false
}

// isDoubtful reports whether one of a name's words may mean a secret.
func isDoubtful(words []string, i int) bool {
	word := words[i]
	endsIn := func(end string) bool { return strings.HasSuffix(word, end) }
	mayBeSecret := doubtfulWords[word] || endsIn("token") || endsIn("pass") || endsIn("pwd") || endsIn("key")
	return mayBeSecret && !innocentWords[word] && (i == 0 || !qualifiers[words[i-1]])
}

// secrecyOf judges the name of an option, a parameter or a header.
func secrecyOf(name string) secrecy {
	// Every word of a text comes here, and with this room few of them allocate.
	words := appendWords(make([]string, 0, 8), strings.TrimPrefix(name, "-D"))
	last := len(words) - 1
	switch {
	case last < 0 || descriptions[words[last]] || words[0] == "no":
		return harmless
	case isCertain(name):
		return certain
	case isDoubtful(words, last):
		return doubtful
	case last > 0 && holders[words[last]] && isDoubtful(words, last-1):
		return doubtful
	}
	return harmless
}

// covers reports whether a value under a name of this secrecy must be masked.
func (s secrecy) covers(value string) bool {
	if s != doubtful {
		return s == certain && value != ""
	}
	value = strings.Trim(value, `"'`)
	isCount := len(value) <= 3 && all(value, isDigit)
	return value != "" && !isCount && !isBoolean(value) && !plainValues[value] && !isPath(value)
}

// isPath tells a path from base64, which may start with a slash too.
func isPath(value string) bool {
	start, _, found := strings.Cut(value, "/")
	if !found || containsAny(value, "+", "=") {
		return false
	}
	return relativeRoots[start] || start == "" && (strings.Contains(value, ".") || value == strings.ToLower(value))
}

// keepsValue reports whether a variable's value is known to be harmless.
func keepsValue(name, value string) bool {
	if value == "" {
		return true
	}
	words := appendWords(nil, name)
	for i := range words {
		if isDoubtful(words, i) {
			return false
		}
	}
	if isCertain(name) {
		return false
	}
	if steers(name) {
		return true
	}
	if slices.ContainsFunc(words, isNumericSecret) {
		return isBoolean(value) || len(value) == 1 && isDigit(value[0])
	}
	return isBoolean(value) || isQuantity(value)
}

// isNumericSecret reports whether a number under a word of a name may be a secret, as under PIN or DBPW.
func isNumericSecret(word string) bool {
	endsIn := func(end string) bool { return strings.HasSuffix(word, end) }
	return numericSecrets[word] ||
		!endsIn("spin") && slices.ContainsFunc([]string{"pin", "pw", "auth", "cred", "creds"}, endsIn)
}

func steers(name string) bool {
	for _, prefix := range steeringPrefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return steeringNames[name]
}

func isBoolean(value string) bool { return len(value) < 10 && booleans[strings.ToLower(value)] }

// isQuantity reports whether a value is a number, perhaps with a unit, or a size
// such as 64x64. A long run of digits is more likely an identity than a setting.
func isQuantity(value string) bool {
	const longest = 15
	if len(value) > longest {
		return false
	}
	unit := tail(value, func(c byte) bool { return isLetter(c) || c == '%' })
	if unit != "" && !units[strings.ToLower(unit)] {
		return false
	}
	for number := range strings.SplitSeq(strings.TrimSuffix(value, unit), "x") {
		if _, err := strconv.ParseFloat(number, 64); err != nil || strings.ContainsAny(number, "_XnN") {
			return false
		}
	}
	return true
}
