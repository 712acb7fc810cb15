import assert from "node:assert/strict";
import { test } from "node:test";
import { formatCsv } from "../../static/lib/csv.js";

test("formatCsv quotes separators, and leaves numbers and missing values bare", () => {
  assert.equal(formatCsv([['a "b", c', "d\ne", -1.5, "-2", null, undefined]]), '"a ""b"", c","d\ne",-1.5,-2,,\n');
});

test("formatCsv turns formulas into text", () => {
  assert.equal(formatCsv([["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1"]]), "'=1+1,'+A1,'-A1,'@SUM(A1),' =A1\n");
});

test("formatCsv adds an apostrophe to an already escaped formula, since the file reader removes one", () => {
  assert.equal(formatCsv([["'=A1", "'quoted'", "-Infinity"]]), "''=A1,'quoted','-Infinity\n");
});
