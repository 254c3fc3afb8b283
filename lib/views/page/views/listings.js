// The source and the assembly of a function, with the time of each line and instruction.

import { NONE } from "../model/data.js";
import { instructionRows, lineRows } from "../model/rows.js";
import { h } from "../ui/dom.js";
import { largestOf, showPart, showShare, showWeight } from "../ui/format.js";
import { vectorTag } from "../ui/widgets.js";

/** @typedef {import("../model/selection.js").Selection} Selection */
/** @typedef {import("../model/rows.js").Row} Row */

/**
 * A row of a listing. `places` are the source lines that it belongs to, as FILE:NUMBER, and its loop.
 * @typedef {{element: HTMLElement, places: string[], weight: number}} Listed
 */

const LINES_AROUND = 4;

/**
 * Returns a maker of rows that are tinted by their part of LARGEST.
 * @param {Selection} selection
 * @param {Row[]} rows all that the listing will have
 */
function heatedRows(selection, rows) {
    const largest = largestOf(rows, (row) => row.total);

    /** @type {(row: Row | undefined, label: string, text: import("../ui/dom.js").Child[]) => HTMLElement} */
    return (row, label, text) => {
        const inCalls = row && row.self < row.total / 2;
        const title =
            row &&
            `${showPart(selection, row.self)} here, ${showPart(selection, row.total)} with calls`;
        const heat = Math.sqrt((row?.total ?? 0) / largest) || 0;
        return h(
            "tr",
            { style: `--heat:${heat.toFixed(2)}`, class: inCalls ? "calling" : undefined, title },
            h("td", { class: "heat" }, row && showShare(row.total / selection.weight)),
            h("td", { class: "heat" }, row && showWeight(selection, row.total, largest)),
            h("td", { class: "number" }, label),
            h("td", { class: "listed" }, text),
        );
    };
}

/** @type {(kind: string, ...text: import("../ui/dom.js").Child[]) => Listed} */
const noteRow = (kind, ...text) => ({
    element: h("tr", { class: kind }, h("td", { colspan: 4 }, text)),
    places: [],
    weight: 0,
});

/**
 * The numbers of the sampled lines, and of those near them whose text the page has.
 * @param {import("../model/data.js").SourceFile} file
 * @param {Iterable<number>} sampled
 * @param {number} head the line where the function starts, or Infinity
 */
function lineNumbersAround(file, sampled, head) {
    const numbers = new Set(sampled);
    for (const number of [...numbers].sort((a, b) => a - b)) {
        const first = head <= number ? head : number - LINES_AROUND;
        for (let near = number + 1; near <= number + LINES_AROUND && near in file.lines; near++)
            numbers.add(near);
        for (
            let near = number - 1;
            near >= first && near in file.lines && !numbers.has(near);
            near--
        )
            numbers.add(near);
    }
    return [...numbers].sort((a, b) => a - b);
}

/**
 * Empty if the function has no known lines.
 * @param {Selection} selection
 * @param {number} fn
 */
export function sourceListing(selection, fn) {
    const { lines, data } = selection.run;
    const rows = lineRows(selection).filter(
        ({ id }) => lines.fn[id] === fn && lines.file[id] !== NONE,
    );
    const makeRow = heatedRows(selection, rows);
    const { file: home, line: head } = selection.run.functions[fn];
    const outerLoops = new Set(data.loops.map((loop) => loop.parent));
    /** @type {Listed[]} */
    const listing = [];

    for (const id of new Set(rows.map((row) => lines.file[row.id]))) {
        const file = data.files[id];
        const inFile = rows.filter((row) => lines.file[row.id] === id);
        const byNumber = new Map(inFile.map((row) => [lines.number[row.id], row]));
        const loops = [...data.loops.keys()].filter(
            (loop) => data.loops[loop].file === id && data.loops[loop].fn === fn,
        );

        listing.push(noteRow("title", file.path, file.warning && h("em", {}, file.warning)));
        lineNumbersAround(file, byNumber.keys(), (id === home && head) || Infinity).forEach(
            (number, i, numbers) => {
                const row = byNumber.get(number);
                const around = loops.filter(
                    (loop) => data.loops[loop].first <= number && number <= data.loops[loop].last,
                );
                const starting = around.filter(
                    (loop) => data.loops[loop].first === number && !outerLoops.has(loop),
                );
                const labels = new Set(starting.map((loop) => data.loops[loop].label));
                const text = [file.lines[number], ...[...labels].map((label) => vectorTag(label))];
                if (i && numbers[i - 1] !== number - 1 && number in file.lines)
                    listing.push(noteRow("gap"));
                const element = makeRow(row, String(number || "?"), text);
                listing.push({
                    element,
                    places: [`${id}:${number}`, ...around.map((loop) => `loop:${loop}`)],
                    weight: row?.total ?? 0,
                });
            },
        );
    }
    return listing;
}

/**
 * By instruction, the function's lines that it serves. Inlined callees count for the line that
 * calls them.
 * @param {Selection} selection
 * @param {number} fn
 */
function sampledInstructions(selection, fn) {
    const { frames, lines, sites } = selection.run;
    const { total } = selection.sums();
    /** @type {Map<number, string>} */
    const places = new Map();

    for (let frame = 0; frame < frames.count; frame++) {
        if (frames.fn[frame] !== fn || !total[frame]) continue;
        const [instruction, line] = [sites.instruction[frames.site[frame]], frames.line[frame]];
        if (instruction >= 0)
            places.set(
                instruction,
                lines.file[line] === NONE ? "" : `${lines.file[line]}:${lines.number[line]}`,
            );
    }
    return places;
}

/**
 * Empty if the page has none of the function's code.
 * @param {Selection} selection
 * @param {number} fn
 */
export function assemblyListing(selection, fn) {
    const { run } = selection;
    const { instructions, excerpts, loops } = run.data;
    const placeOf = sampledInstructions(selection, fn);
    const rows = instructionRows(selection);
    const byInstruction = new Map(rows.map((row) => [row.id, row]));
    const makeRow = heatedRows(
        selection,
        rows.filter((row) => placeOf.has(row.id)),
    );
    /** @type {Listed[]} */
    const listing = [];

    excerpts.forEach((first, excerpt) => {
        const code = instructions.slice(first, excerpts[excerpt + 1]);
        if (!code.some((_, i) => placeOf.has(first + i))) return;
        if (listing.length) listing.push(noteRow("gap"));
        code.forEach(([address, text, file, line, loop, vector], i) => {
            const [, , lastFile, lastLine, lastLoop] = code[i - 1] ?? [];
            const own = placeOf.get(first + i);
            const row = placeOf.has(first + i) ? byInstruction.get(first + i) : undefined;
            const moved = file !== lastFile || line !== lastLine;
            const place = moved && h("span", { class: "place" }, run.place(file, line));
            const element = makeRow(row, address.toString(16), [text, vectorTag(vector), place]);

            if (loop !== lastLoop && loop !== NONE) {
                const { label, mnemonics } = loops[loop];
                listing.push(
                    noteRow("loop", `loop ${run.placeOfLoop(loop)}`, vectorTag(label, mnemonics)),
                );
            }
            element.classList.toggle("looped", loop !== NONE);
            const places = [
                ...(own ? [own] : []),
                ...(file === NONE ? [] : [`${file}:${line}`]),
                ...(loop === NONE ? [] : [`loop:${loop}`]),
            ];
            listing.push({ element, places, weight: row?.total ?? 0 });
        });
    });
    return listing;
}
