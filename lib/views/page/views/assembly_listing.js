// The assembly of a function, with the time of each instruction.

import { NONE } from "../model/data.js";
import { instructionRows } from "../model/rows.js";
import { span } from "../ui/dom.js";
import { lineKey, loopKey } from "../ui/state.js";
import { vectorTag } from "../ui/widgets.js";
import { Listing } from "./listing.js";

/** @import { Row } from "../model/rows.js" */
/** @import { Selection } from "../model/selection.js" */

/**
 * By sampled instruction of a function: its cost, and the function's own line that it serves, which
 * for inlined code is that of the call.
 * @typedef {Map<number, {cost: Row, place: string}>} Sampled
 */

/**
 * @param {Selection} selection
 * @param {number} fn
 */
function sampledInstructions(selection, fn) {
    const { frames, lines, sites } = selection.run;
    const { total } = selection.sums();
    const costs = new Map(instructionRows(selection).map((cost) => [cost.id, cost]));
    /** @type {Sampled} */
    const sampled = new Map();

    for (let frame = 0; frame < frames.count; frame++) {
        if (frames.fn[frame] !== fn || !total[frame]) continue;
        const cost = costs.get(sites.instruction[frames.site[frame]]);
        const line = frames.line[frame];
        if (cost)
            sampled.set(cost.id, { cost, place: lineKey(lines.file[line], lines.number[line]) });
    }
    return sampled;
}

/**
 * @param {Listing} listing
 * @param {Sampled} sampled
 * @param {number[]} ids of instructions that follow each other
 */
function listExcerpt(listing, sampled, ids) {
    const { run } = listing.selection;
    let previous = { line: "", loop: NONE };

    for (const id of ids) {
        const [address, text, file, number, loop, vector] = run.data.instructions[id];
        const { cost, place = "" } = sampled.get(id) ?? {};
        const line = lineKey(file, number);
        const remark = line !== previous.line && span("place", run.place(file, number));

        if (loop !== previous.loop && loop !== NONE) {
            const { label, mnemonics } = run.data.loops[loop];
            listing.addNote("loop", `loop ${run.placeOfLoop(loop)}`, vectorTag(label, mnemonics));
        }
        const places = [place, line, loopKey(loop)];
        const row = listing.add(
            cost,
            address.toString(16),
            [text, vectorTag(vector), remark],
            places,
        );
        row.classList.toggle("looped", loop !== NONE);
        previous = { line, loop };
    }
}

/**
 * Empty if the page has none of the function's code.
 * @param {Selection} selection
 * @param {number} fn
 */
export function assemblyListing(selection, fn) {
    const { instructions, excerpts } = selection.run.data;
    const sampled = sampledInstructions(selection, fn);
    const costs = [...sampled.values()].map(({ cost }) => cost);
    const listing = new Listing(selection, costs);
    const allIds = [...instructions.keys()];

    excerpts.forEach((first, excerpt) => {
        const ids = allIds.slice(first, excerpts[excerpt + 1]);
        if (!ids.some((id) => sampled.has(id))) return;
        if (listing.rows.length) listing.addNote("gap");
        listExcerpt(listing, sampled, ids);
    });
    return listing.rows;
}
