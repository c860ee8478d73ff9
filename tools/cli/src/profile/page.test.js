// Tests of the parts of the page's script that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { arranged, bars, fitted } from "./page.js";

test("a spike keeps its own tick, however many ticks share its bar", () => {
  /** @type {import("./page.js").Point[]} */
  const points = Array.from({ length: 3001 }, (_, index) => [index + 1, index + 1 === 2900 ? 9 : 1]);
  for (const count of [1, 7, 600, 5000]) {
    const drawn = bars(points, count);
    assert.equal(drawn.length, Math.min(count, points.length));
    assert.deepEqual(drawn.filter(([, ms]) => ms > 1), [[2900, 9]]);
  }
});

test("a zoom stays within the run, and keeps a few ticks", () => {
  assert.deepEqual(fitted(10, 20, 100), { start: 10, end: 30 });
  assert.deepEqual(fitted(90, 20, 100), { start: 80, end: 100 });
  assert.deepEqual(fitted(-50, 500, 100), { start: 0, end: 100 });
  assert.deepEqual(fitted(50, 2, 100), { start: 47, end: 55 });
  assert.deepEqual(fitted(0, 0, 0), { start: 0, end: 0 });
});

test("rows are found in any case, and sorted with empty cells last", () => {
  const rows = [{ name: "Bot10", line: 9 }, { name: "Door", line: null }, { name: "Bot9", line: 10 }];
  const names = (/** @type {import("./page.js").Row[]} */ found) => found.map(({ name }) => name);
  assert.deepEqual(names(arranged(rows, " bOT")), ["Bot10", "Bot9"]);
  assert.deepEqual(names(arranged(rows, "", { key: "name", isDescending: false })), ["Bot9", "Bot10", "Door"]);
  assert.deepEqual(names(arranged(rows, "", { key: "line", isDescending: true })), ["Bot9", "Bot10", "Door"]);
  assert.deepEqual(names(arranged(rows, "", { key: "line", isDescending: false })), ["Bot10", "Bot9", "Door"]);
});
