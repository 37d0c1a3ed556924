package source

import (
	"strings"
	"testing"
)

func TestIsTest(t *testing.T) {
	for name := range strings.FieldsSeq(`a_test.go x/testdata/in.json tests/a.rs test/a.js src/__tests__/a.ts a.spec.tsx a.test.mjs
		__snapshots__/a.snap out.golden conftest.py pkg/test_a.py a_test.py src/test/java/A.java spec/a_spec.rb src/tests.rs test.js
		.loopgate/probes/home.toml`) {
		if !IsTest(name) {
			t.Errorf("%s is a test", name)
		}
	}
	for name := range strings.FieldsSeq(`latest.go contest.py spec/api.yaml api.spec.yaml src/testing/clock.ts attest.js test_plan.md
		src/main/java/a/test/Runner.java src/main/java/ABTest.java testimony/a.py test_a.go .loopgate/memory.md probes/a.toml`) {
		if IsTest(name) {
			t.Errorf("%s is no test", name)
		}
	}
}

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		lang       Language
		text, want string
	}{
		{Go, "x := `a\\` + '\\'' // c", "i:x o::= s:`a\\` o:+ s:'\\'' c:// c"},
		{Go, "1.5e-3-0x1e-2", "n:1.5e-3 o:- n:0x1e o:- n:2"},
		{Python, `a//b # c`, "i:a o:// i:b c:# c"},
		{Python, `rb'\'' """a"b"""`, `s:rb'\'' s:"""a"b"""`},
		{JS, "a / b / c", "i:a o:/ i:b o:/ i:c"},
		{JS, "x = /[/']/g", "i:x o:= s:/[/']/g"},
		{JS, "`a${f(`}`)}` b", "s:`a${f(`}`)}` i:b"},
		{JS, "<p>it's</p>", "o:< i:p o:> i:it o:' i:s o:< o:/ i:p o:>"},
		{Rust, `&'a 'é' r#"a"b"# 1..2`, `o:& o:' i:a s:'é' s:r#"a"b"# n:1 o:.. n:2`},
		{Rust, "/* a /* b */ c */ d", "c:/* a /* b */ c */ i:d"},
		{Java, `"""a""" != 1L`, `s:"""a""" o:!= n:1L`},
	} {
		var got []string
		for _, token := range Tokens(c.lang, []byte(c.text)) {
			got = append(got, string(" insco"[token.Kind])+":"+token.Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("a = `x${'y'}`\n/* c */ r#\"s\"# '''t''' 1.5e-3 /r/ 'a \"\\")
	f.Fuzz(func(t *testing.T, text string) {
		for _, lang := range []Language{Go, Python, JS, Rust, Java} {
			at := 0
			for _, token := range append(Tokens(lang, []byte(text)), Token{Offset: len(text), Line: 1 + strings.Count(text, "\n")}) {
				skipped := strings.TrimFunc(text[at:token.Offset], func(r rune) bool { return r <= ' ' })
				if skipped != "" || text[token.Offset:token.End()] != token.Text || token.Line != 1+strings.Count(text[:token.Offset], "\n") {
					t.Fatalf("%s: %+v does not follow offset %d", lang, token, at)
				}
				at = token.End()
			}
		}
	})
}

const (
	oldCode = "pub fn f() -> u8 { 1 }\n"
	newCode = "pub fn f() -> u8 { 2 }\n"
	testA   = "    #[test]\n    fn a() { assert_eq!(f(), 2); }\n"
	testB   = "    #[test]\n    fn b() { assert!(f() > 0); }\n"
)

func module(items string) string {
	return "#[cfg(test)]\nmod tests {\n    use super::*;\n" + items + "}\n"
}

func TestGraftTests(t *testing.T) {
	locked, restored := oldCode+module(testA), newCode+module(testA)
	for name, c := range map[string]struct{ onto, from, want string }{
		"unchanged":        {restored, locked, restored},
		"test added":       {newCode + module(testA+testB), locked, newCode + module(testA+testB)},
		"first tests":      {restored, oldCode, restored},
		"test edited":      {newCode + module(strings.Replace(testA, "2", "1", 1)), locked, restored},
		"test ignored":     {newCode + module("#[ignore]\n"+testA), locked, restored},
		"test deleted":     {newCode + module(testB), locked, restored},
		"subject shadowed": {newCode + module(testA+"fn f() -> u8 { 2 }"), locked, restored},
		"subject imported": {newCode + module(testA+"use crate::fake::f;"), locked, restored},
		"compiled out":     {strings.Replace(restored, "test)", "any())", 1), locked, restored},
		"module deleted":   {newCode, locked, newCode + "\n" + module(testA)},
		"laid on old code": {locked, newCode + module(testA+testB), oldCode + module(testA+testB)},
		"nested":           {"mod m {\n" + newCode + module("") + "}", "mod m {\n" + locked + "}", "mod m {\n" + restored + "}"},
	} {
		if got := string(GraftTests("src/lib.rs", []byte(c.onto), []byte(c.from))); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestHasInlineTests(t *testing.T) {
	for text, want := range map[string]bool{
		module(""): true, "#[tokio::test]\nasync fn a() {}": true, oldCode: false,
		"// #[test]\nconst S: &str = \"#[cfg(test)]\";": false, "#[cfg(not(test))]\nfn a() {}": false,
	} {
		if HasInlineTests("a.rs", []byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzGraftTests(f *testing.F) {
	f.Add("mod m {"+newCode+module(testB)+"}", "mod m {"+oldCode+module(testA)+"}")
	f.Fuzz(func(t *testing.T, onto, from string) {
		GraftTests("a.rs", []byte(onto), []byte(from))
		if got := string(GraftTests("a.rs", []byte(from), []byte(from))); got != from {
			t.Errorf("a file's own tests changed it to %q", got)
		}
	})
}
