"""Each language's symbols are found, and their fingerprints ignore only what formatters change."""

import pytest

from core.code.anchors.working_tree import SourceFile

SAMPLES = {
    "a.py": (
        "LIMIT = 3\ntry:\n    @cached\n    async def load(): ...\nexcept E: pass\n"
        "class Cart:\n    size: int = 0\n    class Line:\n        def cost(self):\n"
        "            def inner(): ...\n",
        "LIMIT load Cart Cart.size Cart.Line Cart.Line.cost",
    ),
    "a.js": (
        "export const load = async () => 1\nexport default function () {}\n"
        "class Cart { #n = 0; add() {} }\nCart.prototype.clear = function () {}\n"
        "module.exports = { save() {} }\n;(function () { function hidden() {} })()\n",
        "load default Cart Cart.#n Cart.add Cart.clear save hidden",
    ),
    "a.ts": (
        "interface Line { cost(): number }\ntype Id = string\nenum Tax { Low }\n"
        "namespace shop { export abstract class Cart { abstract add(): void } }\n",
        "Line Line.cost Id Tax shop shop.Cart shop.Cart.add",
    ),
    "a.tsx": ("export function View(): Node { return <b>hi</b> }\n", "View"),
    "a.go": (
        "package a\nconst (\n\tLow = iota\n\tHigh\n)\nvar limit = 3\ntype Cart[T any] struct{}\n"
        "func (c *Cart[T]) Add() {}\nfunc Load() {}\n",
        "Low High limit Cart Cart.Add Load",
    ),
    "a.rs": (
        "const LIMIT: u8 = 3;\nstruct Cart<T>(T);\ntrait Sum { fn sum(&self); }\nmod other;\n"
        "impl<T> Sum for shop::Cart<T> { fn sum(&self) {} }\nmod tax { fn rate() {} }\n",
        "LIMIT Cart Sum Sum.sum Cart.sum tax tax.rate",
    ),
    "A.java": (
        "class Cart { static final int LIMIT = 3; Cart() {} void add(int n) {} void add() {}\n"
        "enum Tax { LOW; int rate() { return 1; } } }\nrecord Line(int n) {}\n",
        "Cart Cart.LIMIT Cart.Cart Cart.add Cart.Tax Cart.Tax.LOW Cart.Tax.rate Line",
    ),
}


def digest(path, text, symbol=None):
    return SourceFile(path, text.encode()).fingerprint(symbol).code_hash


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions_are_found_with_their_qualified_names(path):
    text, names = SAMPLES[path]
    assert list(SourceFile(path, text.encode()).symbols) == names.split()


@pytest.mark.parametrize("path", SAMPLES)
def test_a_file_cut_off_anywhere_can_still_be_fingerprinted(path):
    text = SAMPLES[path][0].encode()
    for end in range(0, len(text), 3):
        file = SourceFile(path, text[:end])
        assert all(file.fingerprint(symbol).code_hash for symbol in [None, *file.symbols])


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "x = 'it\\'s'", 'x = "it\'s"'),
        ("a.py", "x = ('a' f'{b}' '{c}')", 'x = f"a{b}{{c}}"'),
        ("a.py", "a, b = 1.50, 0XFF", "(a, b,) = (1.5, 0xff)"),
        ("a.py", "from a import (b, c,)", "from a import b, \\\n c"),
        ("a.py", "if (a): b(); c()", "if a:\n    b()\n    c()"),
        ("a.js", "f((x) => {return {'a': \"b\",};});", "f(x => { return { a: 'b' } })"),
        ("a.jsx", "<p>one two</p>", "(<p>\n  one\n  two\n</p>)"),
        (
            "a.ts",
            "type A = | 1 | 2; type B = {a: 1, b: 2}",
            "type A = 1 | 2\ntype B = {a: 1; b: 2;}",
        ),
        ("a.go", "package a\nfunc f() { g(1); g(2) }", "package b\nfunc f() {\ng(\n1,\n)\ng(2)\n}"),
        ("a.rs", "fn f() { g(|x| x + 1) }", "/// Doc.\nfn f() { g(|x| { x + 1 },) }"),
        ("A.java", "class A { int f() { return (1); } }", "class A {/** x */ int f(){return 1;}}"),
    ],
)
def test_what_formatters_change_is_the_same_code(path, before, after):
    assert digest(path, before) == digest(path, after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
        ("a.py", "x = (1,)", "x = (1)"),
        ("a.py", "x[1,]", "x[1]"),
        ("a.py", "x = 'a b'", "x = 'a  b'"),
        ("a.py", "x = '# a'", "x = '# b'"),
        ("a.py", "x = r'\\n'", "x = '\\n'"),
        ("a.py", "x = b'a'", "x = 'a'"),
        ("a.py", "x = 1.0", "x = 1"),
        ("a.py", "x = 10", "x = 100"),
        ("a.py", "x = f'{a:.2f}'", "x = f'{a:.3f}'"),
        ("a.js", "x = (a + b) * c", "x = a + b * c"),
        ("a.js", "for (a();;) {}", "for (;;a()) {}"),
        ("a.js", "x = `a ${b}`", "x = `a  ${b}`"),
        ("a.rs", "fn f() { [0; 3] }", "fn f() { [0, 3] }"),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
    ],
)
def test_what_changes_the_meaning_is_other_code(path, before, after):
    assert digest(path, before) != digest(path, after)


@pytest.mark.parametrize(
    ("path", "symbol", "before", "after"),
    [
        ("a.rs", "A", "#[derive(Copy)]\nstruct A;", "#[derive(Clone)]\nstruct A;"),
        ("a.js", "a", "const a = 1", "let a = 1"),
        ("a.go", "B", "const (\nA = iota\nB\n)", "const (\nA = iota\nX\nB\n)"),
        ("a.go", "T.F", "func (t T) F() {}", "func (t *T) F() {}"),
        ("A.java", "A.f", "class A { void f() {} }", "class A { void f() {} void f(int n) {} }"),
    ],
)
def test_what_qualifies_a_symbol_from_outside_is_part_of_it(path, symbol, before, after):
    assert digest(path, before, symbol) != digest(path, after, symbol)


def test_exporting_a_function_does_not_change_it():
    assert digest("a.ts", "function f() {}", "f") == digest("a.ts", "export function f() {}", "f")


def test_nesting_deeper_than_the_python_stack_is_read():
    assert digest("a.py", "x = " + " + ".join("a" * 5000)) != digest("a.py", "x = a")


def test_fingerprints_stay_equal_across_releases_and_grammar_upgrades():
    """Teammates run different versions. If this fails, give the algorithm a new name."""
    assert {path: digest(path, text) for path, (text, _) in SAMPLES.items()} == {
        "a.py": "8680bb4869a1857f",
        "a.js": "4c966989a9c95bd8",
        "a.ts": "3670ba0ba016f308",
        "a.tsx": "44241117aecfe9ce",
        "a.go": "0512d997fb2f6c64",
        "a.rs": "d0724f13d5f86042",
        "A.java": "606afe85ac970d8a",
    }
