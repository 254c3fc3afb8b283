// The source of a function, with the time of each line.

import { NONE } from "../model/data.js";
import { lineRows } from "../model/rows.js";
import { h } from "../ui/dom.js";
import { lineKey, loopKey } from "../ui/state.js";
import { vectorTag } from "../ui/widgets.js";
import { Listing } from "./listing.js";

/** @import { Row } from "../model/rows.js" */
/** @import { Run } from "../model/run.js" */
/** @import { Selection } from "../model/selection.js" */

const LINES_AROUND = 4;

/**
 * The numbers of the sampled lines, and of those around them, up to the function's head, whose text
 * the page has.
 * @param {Run} run
 * @param {number} fn
 * @param {number} file
 * @param {number[]} sampled
 */
function lineNumbersAround(run, fn, file, sampled) {
    const text = run.data.files[file].lines;
    const head = (run.functions[fn].file === file && run.functions[fn].line) || Infinity;
    const numbers = new Set(sampled);
    /** @type {(from: number, step: number, count: number) => void} */
    const extend = (from, step, count) => {
        for (let at = from + step; count-- && at in text && !numbers.has(at); at += step)
            numbers.add(at);
    };

    for (const number of sampled) extend(number, -1, head <= number ? number - head : LINES_AROUND);
    for (const number of sampled) extend(number, 1, LINES_AROUND);
    return [...numbers].sort((a, b) => a - b);
}

/**
 * @param {Run} run
 * @param {number} fn
 * @param {number} file
 */
function loopsWrittenIn(run, fn, file) {
    const outer = new Set(run.data.loops.map((loop) => loop.parent));
    const loops = run.data.loops.map((loop, id) => ({ ...loop, id, innermost: !outer.has(id) }));
    return loops.filter((loop) => loop.fn === fn && loop.file === file);
}

/**
 * @param {Listing} listing
 * @param {number} fn
 * @param {number} file
 * @param {Map<number, Row>} costs by line number
 */
function listFile(listing, fn, file, costs) {
    const { run } = listing.selection;
    const { path, warning, lines } = run.data.files[file];
    const loops = loopsWrittenIn(run, fn, file);
    const numbers = lineNumbersAround(run, fn, file, [...costs.keys()]);

    listing.addNote("title", path, warning && h("em", {}, warning));
    numbers.forEach((number, i) => {
        const around = loops.filter((loop) => loop.first <= number && number <= loop.last);
        const starting = around.filter((loop) => loop.first === number && loop.innermost);
        const tags = [...new Set(starting.map((loop) => loop.label))].map((it) => vectorTag(it));
        const places = [lineKey(file, number), ...around.map((loop) => loopKey(loop.id))];

        if (i && numbers[i - 1] !== number - 1 && number in lines) listing.addNote("gap");
        listing.add(costs.get(number), String(number || "?"), [lines[number], ...tags], places);
    });
}

/**
 * Empty if the function has no known lines.
 * @param {Selection} selection
 * @param {number} fn
 */
export function sourceListing(selection, fn) {
    const { lines } = selection.run;
    const costs = lineRows(selection).filter(
        ({ id }) => lines.fn[id] === fn && lines.file[id] !== NONE,
    );
    const listing = new Listing(selection, costs);

    for (const file of new Set(costs.map(({ id }) => lines.file[id]))) {
        const inFile = costs.filter(({ id }) => lines.file[id] === file);
        listFile(listing, fn, file, new Map(inFile.map((cost) => [lines.number[cost.id], cost])));
    }
    return listing.rows;
}
