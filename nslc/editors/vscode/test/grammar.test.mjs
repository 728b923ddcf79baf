// Runs the grammar through the same engine as VS Code.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const repository = new URL("../../../../", import.meta.url);
const grammarText = readFileSync(new URL("../nsl.tmLanguage.json", import.meta.url), "utf8");
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(grammarText),
}).loadGrammar("source.nsl");

/** @param {string} source */
function tokenise(source) {
  assert(grammar);
  let state = textmate.INITIAL;
  const tokens = source.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.map((token) => ({
      text: line.slice(token.startIndex, token.endIndex),
      scope: token.scopes.at(-1) ?? "",
    }));
  });
  return { tokens, isClosed: state.depth === 1 };
}

/**
 * The texts of the tokens whose innermost scope starts with one of `scopes`, with spaces between.
 * @param {string} source
 * @param {string[]} scopes
 */
function marked(source, ...scopes) {
  const found = tokenise(source).tokens.filter((token) => scopes.some((scope) => token.scope.startsWith(scope)));
  return found.map((token) => token.text).join(" ");
}

/** @param {string} source */
const keywords = (source) => marked(source, "keyword.control", "storage");

test("every word that the compiler reserves is marked, and no longer name is", () => {
  const rules = readFileSync(new URL("nslc/src/syntax/nsl.pest", repository), "utf8");
  /** @type {string[]} */
  const words = rules.match(/^reserved\s*=[^}]*/m)?.[0].match(/(?<=")[a-z]+(?=")/g) ?? [];
  assert(words.includes("yield"));
  const scopes = ["keyword", "storage", "support.type", "constant.language", "variable.language"];
  for (const word of words) {
    assert.equal(marked(word, ...scopes), word);
    assert.equal(marked(`${word}é é${word} ${word}_2`, ...scopes), "");
  }
});

test("an unreserved keyword is marked in its place", () => {
  for (const [source, expected] of [
    ["message Hit { } input Steer { }\nevent Boom { } exception Empty { }", "message input event exception"],
    ["param int N = 1; type Path = vec2[];", "param type"],
    ['test "a" { } native "a.rs" { }', "test native"],
    ["server class A implements B { public transient var int a; }", "server class implements public transient var"],
    ["interface A { receives Hit; } class B { constructor() { } }", "interface receives class constructor"],
    ["class A { draw { draw(); if draw { } } }", "class draw if"],
    ["receive all Hit { } receive all { }", "receive all receive all"],
    ["wait Hit timeout 3; wait timeout timeout;", "wait timeout wait timeout"],
    ['emit Boom(to) to who; migrate "north" with [with];', "emit to migrate with"],
  ]) {
    assert.equal(keywords(source), expected);
  }
});

test("an unreserved keyword is a name elsewhere", () => {
  for (const word of "message input event param type test native server public all timeout emit to with".split(" ")) {
    assert.equal(keywords(`${word} = ${word} + f(${word}, a.${word});\n${word}(1);`), "", word);
    assert.equal(keywords(`for ${word} in ${word} { }`), "for in", word);
  }
});

test("numbers have every form, and a range is not a float", () => {
  const numbers = "12 1_000 0xFF 1.5 100. .5 1e3 2.5E-3 0.5f";
  assert.equal(marked(numbers, "constant.numeric"), numbers);
  assert.equal(marked("for i in 0..9 { a2 = vec2(n..5); }", "constant.numeric"), "0 9 5");
});

test("a string knows its escapes, and ends with its line", () => {
  const source = String.raw`"a\n\"\u{1F600}\q // if" + b`;
  assert.equal(marked(source, "constant.character.escape"), String.raw`\n \" \u{1F600}`);
  assert.equal(marked(source, "invalid", "comment", "variable"), String.raw`\q b`);
  assert.equal(keywords('print("open\nyield;'), "yield");
});

test("comments hide code and do not nest", () => {
  assert.equal(keywords('/* if /* "\nwhile */ yield; // loop\na =/* try */1;'), "yield");
  assert.equal(marked("/// About it.\n// Aside.", "comment.line.documentation"), "/// About it.");
});

test("names are told apart, in any script", () => {
  const source = "var Größe größe = new Wächter(MAX_HP, miß(a.länge), a.zähle());";
  assert.equal(marked(source, "entity.name.type"), "Größe Wächter");
  assert.equal(marked(source, "entity.name.function"), "miß zähle");
  assert.equal(marked(source, "variable.other.constant", "variable.other.property"), "MAX_HP länge");
});

test("the samples and standard modules have nothing illegal or left open", () => {
  for (const folder of ["samples/", "nsl-std/modules/"].map((name) => new URL(name, repository))) {
    const names = readdirSync(folder).filter((name) => name.endsWith(".nsl"));
    assert(names.length > 0);
    for (const name of names) {
      const { tokens, isClosed } = tokenise(readFileSync(new URL(name, folder), "utf8"));
      assert(isClosed && !tokens.some((token) => token.scope.startsWith("invalid")), name);
    }
  }
});
