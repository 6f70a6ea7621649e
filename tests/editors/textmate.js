// Colours the sample and the shipped rulesets with the engine that VS Code uses.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/** The start of the innermost scope that each kind of piece must have. @type {Record<string, RegExp>} */
const SCOPES = {
  keyword: /^keyword\.(control|other)/,
  name: /^entity\.name/,
  type: /^support\.type/,
  dice: /^constant\.numeric\.dice/,
  number: /^constant\.numeric\.tablet/,
  row: /^constant\.other\.row/,
  text: /^string/,
  escape: /^constant\.character\.escape/,
  mark: /^punctuation\.section\.embedded/,
  comment: /^comment/,
  plain: /^variable\.other/,
};

/**
 * @param {string} file relative to the project
 * @returns {string}
 */
function read(file) {
  return fs.readFileSync(path.join(process.argv[2], file), "utf8");
}

/**
 * @param {textmate.IGrammar} grammar
 * @returns {number} how many pieces were looked at
 */
function checkSample(grammar) {
  let [line, pieces, result] = ["", 0, grammar.tokenizeLine("", textmate.INITIAL)];
  for (const next of read("tests/editors/colours.txt").split(/\r?\n/).slice(2)) {
    const [, kind, piece] = /^=> (\w+) (.+)/.exec(next) ?? [];
    if (!kind) {
      [line, result] = [next, grammar.tokenizeLine(next, result.ruleStack)];
      continue;
    }
    const start = line.indexOf(piece);
    assert(start >= 0, `no ${piece} in: ${line}`);
    for (const token of result.tokens.filter((own) => own.endIndex > start && own.startIndex < start + piece.length)) {
      assert.match(token.scopes.at(-1) ?? "", SCOPES[kind], `${piece} is ${token.scopes.at(-1)} in: ${line}`);
    }
    pieces += 1;
  }
  return pieces;
}

/**
 * No colour runs on into the next line, and all that is said is text.
 * @param {textmate.IGrammar} grammar
 * @param {string} file
 * @returns {void}
 */
function checkRuleset(grammar, file) {
  for (const line of read(file).split(/\r?\n/)) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
    assert(ruleStack.depth === 1 || line.endsWith("\\"), `${file}: colour runs on after: ${line}`);
    if (/^\s+(say|-|\d+:) \w/.test(line)) {
      assert(tokens.at(-1)?.scopes.includes("string.unquoted.tablet"), `${file}: not text: ${line}`);
    }
  }
}

/** @returns {Promise<void>} */
async function main() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(read("grammar/vscode/tablet.tmLanguage.json"), "tablet.json"),
  });
  const grammar = await registry.loadGrammar("source.tablet");
  assert(grammar);
  const pieces = checkSample(grammar);
  const rulesets = fs.readdirSync(path.join(process.argv[2], "rulesets")).filter((name) => name.endsWith(".tbl"));
  assert(pieces > 0 && rulesets.length > 0);
  rulesets.forEach((name) => checkRuleset(grammar, `rulesets/${name}`));
  console.log(`TextMate: ${pieces} pieces and ${rulesets.length} rulesets are coloured rightly`);
}

void main();
