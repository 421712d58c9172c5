package secret_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/perfql/perfql/internal/secret"
)

// In these cases, what stands between « and » must be masked, and all else must stay.
var anyText = []string{
	// Variables that a launcher or env sets.
	`mpirun -x HF_TOKEN=«hunter2» -x OMP_NUM_THREADS=4 -x PATH -np 4`,
	`mpirun -x UNHEARD_OF=«hunter2» -x lower=«hunter2» -x GRID=64 -x FAST=true`,
	`mpirun -x "A=«two words»" -x B=«'two words'» -x C=«"a \" b"» -x D=«a\ b» -n 2`,
	`mpirun -xMY_THING=«hunter2» -x=OTHER=«hunter2»`,
	`mpirun -x OMP_PLACES="{0,1},{2,3}" -x LD_LIBRARY_PATH=/opt/lib:/usr/lib -x EMPTY=`,
	`mpirun -x KMP_URL=https://«a:hunter2»@b/ -x OMP_API_TOKEN=«hunter2» -x DB_PIN=«1234»`,
	`launch -genv THING «hunter2» -genv I_MPI_PIN_DOMAIN omp -env other «"a b"» -env N 4 -n 2`,
	`launch -genv THING=«hunter2» -genvall -genv X «-hunter2» -genv Y «(hunter2)»`,
	`sbatch --export=ALL,A=1,B=«hunter2»,OMP_PLACES=cores,C=«x,y»,D=2 job`,
	`sbatch --export A=«hunter2»,TOKEN=«hunter2»,N=2 job`,
	`sbatch --export="A=«a b»,N=2" --export=NONE --export=ALL,PATH`,
	`sbatch --export=A=«'x,B=1'»,N=2`,
	`docker run -e THING=«hunter2» --env OTHER=«hunter2» --env=MORE=«hunter2» -u 1000:1000 image`,
	`env -i thing=«hunter2» N=4 app mode=fast`,
	`/usr/bin/env -u OLD thing=«hunter2» app`,
	`export THING=«hunter2»; app`,
	`setenv THING «hunter2»`,
	`bash -c "thing=«hunter2» app --token «hunter2» -n 4"`,
	`bash -c 'app --password «"a b"» -n 4'`,
	`bash -c "app --password «\"a b\"» -n 4"`,
	`srun --export="ALL,A=«hunter2»,B=«a hunter2»,N=2" app`,
	`qsub -q long -v thing=«hunter2»,N=2,other=«hunter2» job.sh`,
	"env A=«$(echo $(echo hunter2) x)» B=«`echo hunter2`» app in.dat",
	`app --in=$(fetch --token «hunter2» -n 4) --token=«$(echo hunter2)» in.dat`,
	`ran THING=«hunter2» ./app`,
	// Options.
	`app --password=«hunter2» --passwd «hunter2» -password «123» --size 4`,
	`app --api-key «hunter2» --apiKey=«hunter2» --access_token «hunter2» --client-secret «/hunter2»`,
	`app --token «hunter2» --key=«hunter2» --pass «hunter2» --pwd «hunter2» --dbpass=«123456» --auth «a:b»`,
	`app --password «'two words'» "--secret=«two words»" --token=«"two words"» in.dat`,
	`app --password «"never closed -n 4»`,
	`app --password=«a;b,c&d» --password «(x)» -n 4`,
	`app --aws-access-key-id «hunter2» --license-key «1234-5678» --key «/Zm9v+YmFy»`,
	`app --passcode «hunter2» --otp=«123456» --token-str «hunter2» --auth-code «hunter2» --key-hex «hunter2»`,
	`app --token_b64=«hunter2» --key-data «hunter2» https://host/?sessionid=«hunter2»&n=4`,
	`app --token «-Xk3hunter2Qp9z» --ask-password -Xmx4g`, `API key: «hunter2»`, `the password was «hunter2»`,
	`java -Ddb.password=«hunter2» -Dx.secret.key=«hunter2» -Dthreads=4 -Xmx4g`,
	`cc -DAPI_TOKEN=«\"hunter2\"» -D DB_PASSWORD=«hunter2» -O2`,
	`app --conf=spark.db.password=«hunter2» --set db.password=«hunter2» password=«hunter2»`,
	`app --args="-n 4 --token «hunter2»" --opts=a=1,secret=«hunter2»`,
	`launch --mca store_token «hunter2» --mca btl self,vader`,
	`app '{"n":1,"password":«"hunter2"}»' '{"token": «"a b",» "n": 1}'`,
	`Server=db;Password=«hunter2»;Timeout=4`,
	`it's run with --password «'a b'» on Bob's node`,
	`the password is «hunter2» for now`, `password: «hunter2»`, `api_key = «hunter2»`, `token:«hunter2»`,
	`DBPASS=«hunter2» SSHPASS=«hunter2» AUTHORIZATION=«hunter2»`,
	// Headers and logins.
	`curl -H "Authorization: «Bearer hunter2»" -H 'X-Api-Key: «hunter2»' -H "Accept: text/plain"`,
	`curl -H 'Cookie: «a=1; b=hunter2»' --header="PRIVATE-TOKEN: «hunter2»"`,
	`Authorization: Bearer «hunter2» was sent`, `Authorization:Basic «hunter2»`, `with Bearer «hunter2»`,
	`curl -u bob:«hunter2» --user=bob:«hunter2» -ubob:«hunter2» --proxy-user "bob:«a b»" -u bob`,
	`sshpass -p «hunter2» ssh -p 22 host`, `sshpass -p«hunter2» ssh host`, `sshpass -e ssh -p 22 host`,
	`mysql -u bob -p«hunter2» db`, `redis-cli -h db -a «hunter2»`, `docker login -u bob -p «hunter2»`,
	// Addresses.
	`https://«bob:hunter2»@host/data`, `https://«hunter2»@host/repo.git`, `redis://«:hunter2»@host:6379/0`,
	`postgres://«bob:p@ss»@db/x`, `ftp://«bob:a/b#c»@host/x`, `--in=s3://«a:b»@x,https://«c:d»@y`,
	`https://host/x?user=bob&password=«hunter2»&n=4`, `"https://host/x?sig=«hunter2»"`,
	`--url="https://host/?X-Amz-Signature=«hunter2»&X-Amz-Credential=«a/b»"`, `https://host/#access_token=«hunter2»`,
	`https://hooks.slack.com/«services/T0/B0/hunter2» told`, `'https://discord.com/«api/webhooks/1/hunter2»'`,
	`https://api.telegram.org/«bot1:hunter2/send»`, `--webhook-url «https://example.org/hunter2»`,
	`bob:«hunter2»@proxy:3128`, `--proxy=bob:«p@ss»@proxy`, `via bob:«hunter2»@10.0.0.1 today`,
	// Tokens that need no name.
	`app «ghp_` + `aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6» in`, `id «AKIA` + `ABCDEFGHIJKLMNOP»`,
	// What must stay.
	``, `/scratch/secret/keys/token.txt`, `/data/key=abc/pass=x/part.0`, `C:\data\in.dat`, `node1:/data/run@2`,
	`GNU C17 13.2.0 -O3 -march=znver4 -fno-keep-inline-functions --param l1-cache-size=32 -std=gnu11`,
	`clang -fpass-plugin=/opt/p.so -Rpass=inline -Rpass-missed=loop -Wno-pass-failed a.c -x c++ -o ./a`,
	`clang -mbranch-protection=pac-ret+b-key a.c -mllvm -pass-remarks=licm -D MODE=fast -DKIND=big ./a.c`,
	`icx -xCORE-AVX512 -xHost -qopt-zmm-usage=high -DUSE_KEY a.c -DNUM_PASS=two -Wl,-rpath=/opt/lib`,
	`app --tokens 512 --max-tokens=4096 --max-token 4096 --tokenizer gpt2 --eos-token end --keyframes 30`,
	`app --pass 2 --passes 1000 --key-size 2048 --sort-key name --bypass cache --auth=false --author bob`,
	`app --password-file /etc/pw --key ~/.ssh/id --token-path t --no-password in.dat --use-token --fast`,
	`app --ask-password <executable> 100`, `python -u train.py`, `mkdir -p out`, `app -p 4 -P 2 2 1 -a b`,
	`https://host:8080/a/b@c?n=4&format=csv`, `ssh://git@host/repo`, `git@host:a/b.git`, `bob@example.org`,
	`docker://ubuntu:22.04@sha256:abc`, `image:tag@sha256:abc`, `gcc@12.2:13`, `mailto:bob@example.org`,
	`ns::token::next@plt`, `secret.c:12-14`, `hf_water_631g_reference_input.dat`, `file:///opt/hooks/a`,
	`cc -DKEY=int -DHASH_KEY=uint64_t -DNPASS=4000`, `app --auth none --range 1:10@2 -U 3.5:4.5`,
	`spack load gcc@12:13%gcc@11`,
	`CLASS=C BUILD_TYPE=Release`, `key: the first pass is slow`, `Analyse de code, scalabilité: 4 nœuds`,
}

var commands = []string{
	`THING=«hunter2» other=«hunter2» N=4 OMP_PROC_BIND=close <executable> mode=fast CLASS=C -x n=big`,
	`time THING=«hunter2» app mode=fast`,
	`time thing=«hunter2» app`, `for i in 1 2; do thing=«hunter2» app; done`,
	`cd /x && thing=«hunter2» app;more=«hunter2» app`,
	`(thing=«hunter2» app)`,
	"app\nthing=«hunter2» app",
	`THING=«"a b"» SIZE=4G GRID=64x64x64 EPS=1e-6 CARD=«4111111111111111» HEX=«0x1p4» <executable>`,
	`CFLAGS="-O2 -DTOKEN=«hunter2»" <executable> API_TOKEN=«hunter2» -e THING=«hunter2»`,
	`srun --cpu-bind=map_cpu:0,1 --gres=gpu:4 --time=1:00:00 --map-by ppr:2:socket:PE=4 -n <number_processes>`,
	`<binary> -P 2 2 1 -n 10 10 10 -printstats`,
}

func split(marked string) (text, masked string) {
	text = strings.NewReplacer("«", "", "»", "").Replace(marked)
	for {
		before, rest, found := strings.Cut(marked, "«")
		masked += before
		if !found {
			return text, masked
		}
		masked += secret.Mask
		_, marked, _ = strings.Cut(rest, "»")
	}
}

func check(t *testing.T, mask func(string) string, cases []string) {
	t.Helper()
	for _, marked := range cases {
		text, want := split(marked)
		if got := mask(text); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestText(t *testing.T) { check(t, secret.Text, anyText) }

func TestCommand(t *testing.T) {
	check(t, secret.Command, commands)
	for _, marked := range anyText {
		if text, _ := split(marked); strings.Contains(secret.Command(text), "hunter2") {
			t.Errorf("%s: got %s", text, secret.Command(text))
		}
	}
}

func named(mask func(name, value string) string) func(string) string {
	return func(text string) string {
		name, value, _ := strings.Cut(text, "=")
		return name + "=" + mask(name, value)
	}
}

func TestVariable(t *testing.T) {
	check(t, named(secret.Variable), []string{
		"AUTHORIZATION=«Bearer x»", "SSHPASS=«1234»", "DBPASS=«1234»", "DB_PIN=«1234»", "MY_KEY_2=«1»", "HOME=«/home/b»",
		"ANYTHING=«word»", "http_proxy=«proxy:3128»", "OMP_API_TOKEN=«x»", "MKL_URL=https://«a:b»@c", "N=«inf»",
		"OMPI_MCA_orte_precondition_transports=«ab-cd»", "ID=«12345678901234567890»", "N=«12ab»",
		"DBPW=«123456»", "DBPIN=«1234»", "MYAUTH=«123456»", "MAXSPIN=1000",
		"OMP_PLACES=cores", "KMP_AFFINITY=granularity=fine,compact,1,0", "I_MPI_PIN=1", "UCX_TLS=rc,sm",
		"LD_PRELOAD=/opt/a.so", "GRID=64", "EPS=-1.5e-3", "FAST=TRUE", "HEAP=512MiB", "MAX_TOKENS=512", "EMPTY=",
	})
}

func TestFieldAndCell(t *testing.T) {
	check(t, named(secret.Field), []string{"commit=ab12", "token=«ab12»", "password=«12»", "ci=https://«a:b»@c"})
	check(t, named(secret.Cell), []string{"Time per token=1234.5", "Password=«x»", "Note=--token «x»"})
}

func TestMayEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"a", "a", true}, {"a", "b", false}, {"a  b", "a b", false}, {"<masked>", "a b", true},
		{"-x A=<masked> -n 2", "-x A=4 -n 2", true},
		{"-x A=<masked> -n 2", "-x B=4 -n 2", false},
		{"-x A=<masked> -n 2", "-x A=<masked> -n 4", false},
		{"A=<masked>,N=1,B=<masked>", "A=<masked>,N=2,B=<masked>", false},
	} {
		if secret.MayEqual(c.a, c.b) != c.want || secret.MayEqual(c.b, c.a) != c.want {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.want)
		}
	}
}

// If the work grew with the square of the length, these would run into go test's own limit.
func TestLongText(t *testing.T) {
	for _, unit := range []string{
		"a=", "a:", "a@", "://", `"`, `\"`, "'a ", ";", "(", "a,", "-x=", "?key=1&", "key=", "PATH=", "-", "]=", "sk-",
		"a=$(", "a=$( ", "=`",
	} {
		text := "--export " + strings.Repeat(unit, 200_000/len(unit))
		if got := secret.Command("--token hunter2 " + text); strings.Contains(got, "hunter2") {
			t.Errorf("the token stays before many of %q", unit)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, marked := range append(commands, anyText...) {
		text, _ := split(marked)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mask := range []func(string) string{secret.Text, secret.Command} {
			once := mask(text)
			switch {
			case mask(once) != once:
				t.Errorf("%q became %q and then %q", text, once, mask(once))
			case once != text && !secret.In(once):
				t.Errorf("%q became %q, with no mask", text, once)
			case utf8.ValidString(text) && !utf8.ValidString(once):
				t.Errorf("%q became %q, which is not UTF-8", text, once)
			case !strings.Contains(text, "hunter2") && strings.Contains(mask("--password hunter2 "+text), "hunter2"):
				t.Errorf("a password stays before %q", text)
			}
		}
	})
}
