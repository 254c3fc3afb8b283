// A selection added up by function, line, loop, instruction and member. See lib/analysis/table.h.

import { NONE } from "./data.js";
import { ACTIVITY } from "./run.js";

/** @import { Selection } from "./selection.js" */

/** @typedef {{id: number, self: number, selfHits: number, total: number}} Row */

/**
 * @param {Selection} selection
 * @param {number} keyCount
 * @param {Int32Array} keys by frame: the row that gets its self time
 * @param {Int32Array[]} totalKeys by frame: the rows that get its total time
 * @returns {Row[]} those that have any time
 */
function rowsBy(selection, keyCount, keys, totalKeys) {
    const sums = selection.sums();
    /** @type {(into: Float64Array, keys: Int32Array, amounts: Float64Array) => Float64Array} */
    const addUp = (into, keys, amounts) => {
        for (let frame = 0; frame < keys.length; frame++)
            if (keys[frame] !== NONE) into[keys[frame]] += amounts[frame];
        return into;
    };
    const self = addUp(new Float64Array(keyCount), keys, sums.self);
    const selfHits = addUp(new Float64Array(keyCount), keys, sums.selfHits);
    const total = new Float64Array(keyCount);
    for (const keys of totalKeys) addUp(total, keys, sums.total);

    const rows = [];
    for (let id = 0; id < keyCount; id++)
        if (total[id]) rows.push({ id, self: self[id], selfHits: selfHits[id], total: total[id] });
    return rows;
}

/** @param {Selection} selection */
export function functionRows(selection) {
    const { data, frames, outermostFunctions } = selection.run;
    return rowsBy(selection, data.functions.length, frames.fn, [outermostFunctions()]);
}

/** @param {Selection} selection */
export function lineRows(selection) {
    const { lines, frames, outermostLines } = selection.run;
    return rowsBy(selection, lines.fn.length, frames.line, [outermostLines()]);
}

/** @param {Selection} selection */
export function loopRows(selection) {
    const { innermost, outermostByDepth } = selection.run.loopsOfFrames();
    return rowsBy(selection, selection.run.data.loops.length, innermost, outermostByDepth);
}

/** @param {Selection} selection */
export function instructionRows(selection) {
    const { innermost, outermost } = selection.run.instructionsOfFrames();
    return rowsBy(selection, selection.run.data.instructions.length, innermost, [outermost]);
}

/**
 * The COUNT rows with the most self time.
 * @param {Row[]} rows
 * @param {number} count
 */
export function hottest(rows, count) {
    const hot = rows.filter((row) => row.self);
    return hot.sort((a, b) => b.self - a.self).slice(0, count);
}

/**
 * For each activity, and for the self time of each of FUNCTIONS, the weight of each member.
 * @param {Selection} selection
 * @param {number[]} functions
 */
export function weightsByMember(selection, functions) {
    const { run } = selection;
    const newRow = () => new Float64Array(run.members.numbers.length);
    const ofActivity = Array.from({ length: ACTIVITY.count }, newRow);
    const ofFunction = functions.map(newRow);
    const places = new Int32Array(run.functions.length).fill(NONE);
    functions.forEach((fn, place) => (places[fn] = place));

    selection.forEachThread((member, { count, frames, weights }) => {
        for (let i = 0; i < count; i++) {
            const place = places[run.frames.fn[frames[i]]];
            ofActivity[selection.activityOf(frames[i])][member] += weights[i];
            if (place !== NONE) ofFunction[place][member] += weights[i];
        }
    });
    return { ofActivity, ofFunction };
}

/**
 * For each function, the most self time that any one member has in it. A function that one rank in
 * a thousand runs is a small part of the job, and may yet hold up all of it.
 * @param {Selection} selection
 */
export function peaksByFunction(selection) {
    const { frames, functions } = selection.run;
    const peaks = new Float64Array(functions.length);
    const sums = new Float64Array(functions.length);
    const summedMember = new Int32Array(functions.length);

    selection.forEachThread((member, batch) => {
        for (let i = 0; i < batch.count; i++) {
            const fn = frames.fn[batch.frames[i]];
            sums[fn] = (summedMember[fn] === member ? sums[fn] : 0) + batch.weights[i];
            summedMember[fn] = member;
            if (sums[fn] > peaks[fn]) peaks[fn] = sums[fn];
        }
    });
    return peaks;
}

/**
 * Over the selected members.
 * @param {Selection} selection
 * @param {Float64Array} byMember
 */
export function spreadOf(selection, byMember) {
    let [least, sum, most] = [Infinity, 0, 0];
    for (const member of selection.members) {
        least = Math.min(least, byMember[member]);
        sum += byMember[member];
        most = Math.max(most, byMember[member]);
    }
    return { least, mean: sum / selection.members.length, most };
}

/**
 * The frame of each function that has the most self time: it tells the function's activity.
 * @param {Selection} selection
 */
export function hottestFrames(selection) {
    const { self } = selection.sums();
    const { fn, count } = selection.run.frames;
    const frames = new Int32Array(selection.run.functions.length);

    for (let frame = 0; frame < count; frame++)
        if (self[frame] && self[frame] > self[frames[fn[frame]]]) frames[fn[frame]] = frame;
    return frames;
}
