// What the timeline's lanes are, and what lies where in them.

import { NONE } from "../model/data.js";
import { ROOT_FRAME } from "../model/frames.js";
import { memberName } from "../model/members.js";
import { densityOfMark, firstMarkFrom } from "../ui/band.js";
import { clamp } from "../ui/dom.js";

/** @import { Run, Span } from "../model/run.js" */
/** @import { Selection } from "../model/selection.js" */

/** @typedef {{visit: Span} | {mark: number, frame: number}} Slice */

const [LANES_OPEN_AT_FIRST, MOST_LANES_TO_OPEN_ANY] = [2, 8];
export const SLICE_ROW = 16;
const [LEAST_BAND, LEAST_BAND_WITH_REGIONS, GREATEST_BAND] = [3, 16, 32];
/** Below this, the rest of a mark's time was a pause rather than a share of a busy core. */
const LEAST_STEADY_DENSITY = 0.1;

/**
 * From the top: a band of activity, rows of regions, and rows of frames if it is open.
 * @typedef {object} Lane
 * @property {number} thread
 * @property {boolean} open
 * @property {number} top
 * @property {number} bandHeight
 * @property {number} regionsTop
 * @property {number} framesTop
 * @property {number} bottom
 */

/**
 * Threads that did something.
 * @param {Run} run
 */
export function threadsWithLanes(run) {
    const { threads } = run.data;
    return [...threads.keys()].filter((id) => threads[id].marks || run.spans[id].length);
}

/**
 * The busiest threads, if there is room for their stacks.
 * @param {Run} run
 */
export function lanesOpenAtFirst(run) {
    const threads = threadsWithLanes(run);
    if (threads.length > MOST_LANES_TO_OPEN_ANY) return [];

    const { first, weight, blocked } = run.samples;
    const busy = run.data.threads.map(() => 0);
    for (const thread of threads)
        for (let i = first[thread]; i < first[thread + 1]; i++)
            busy[thread] += blocked[i] ? 0 : weight[i];
    return threads.sort((a, b) => busy[b] - busy[a]).slice(0, LANES_OPEN_AT_FIRST);
}

/**
 * @param {Run} run
 * @param {number} region
 */
export function depthOfRegion(run, region) {
    let depth = -1;
    for (; region !== NONE; region = run.data.regions[region].parent) depth++;
    return depth;
}

/**
 * From the outermost down, as in the call tree.
 * @param {Selection} selection
 * @param {number} mark
 */
export function framesOfMark({ run, frameOfStack }, mark) {
    const { links, standIn } = run.calls();
    const frame = frameOfStack[run.marks.stack[mark]];
    const path = [frame];
    for (let at = links.parent[standIn[frame]]; at !== ROOT_FRAME; at = links.parent[at])
        path.push(at);
    return path.reverse();
}

/**
 * @param {Selection} selection
 * @param {number} thread
 */
function deepestStack(selection, thread) {
    const { first, stack } = selection.run.marks;
    const { depth } = selection.run.calls();
    const stacks = stack.subarray(first[thread], first[thread + 1]);
    return stacks.reduce((deepest, it) => Math.max(deepest, depth[selection.frameOfStack[it]]), 0);
}

/**
 * Bands are as tall as will let all lanes fit in ROOM.
 * @param {Selection} selection
 * @param {number[]} open threads
 * @param {number} top
 * @param {number} room
 * @returns {Lane[]}
 */
export function layOutLanes(selection, open, top, room) {
    const { run } = selection;
    const threads = threadsWithLanes(run);
    const closedHeight = clamp(Math.floor(room / threads.length), LEAST_BAND, GREATEST_BAND);

    return threads.map((thread) => {
        const isOpen = open.includes(thread);
        const bandHeight = isOpen ? GREATEST_BAND : closedHeight;
        const spans = bandHeight >= LEAST_BAND_WITH_REGIONS ? run.spans[thread] : [];
        const regionRows = spans.reduce(
            (rows, it) => Math.max(rows, depthOfRegion(run, it.region) + 1),
            0,
        );
        const regionsTop = top + bandHeight;
        const framesTop = regionsTop + regionRows * SLICE_ROW;
        const bottom =
            framesTop + (isOpen ? (deepestStack(selection, thread) + 0.5) * SLICE_ROW : 0);
        const lane = { thread, open: isOpen, top, bandHeight, regionsTop, framesTop, bottom };
        top = bottom;
        return lane;
    });
}

/**
 * "rank 3", "rank 3 thread 1", "writer"
 * @param {Run} run
 * @param {number} id
 */
export function laneName({ data }, id) {
    const { rank, number, process, name } = data.threads[id];
    const thread = name || memberName("thread", number);
    const parts = [data.ranks.length > 1 && `rank ${data.ranks[rank]}`, process, number && thread];
    return parts.filter(Boolean).join(" ") || thread;
}

/**
 * When the slice of a mark starts: slices do not overlap, and do not cover a pause.
 * @param {Run} run
 * @param {number} thread
 * @param {number} mark
 */
export function startOfMark(run, thread, mark) {
    const { first, since, at, weight } = run.marks;
    const steady = densityOfMark(run, mark) >= LEAST_STEADY_DENSITY;
    const start = steady ? since[mark] : at[mark] - weight[mark] / 1e3;
    return mark > first[thread] ? Math.max(start, at[mark - 1]) : start;
}

/**
 * @param {Selection} selection
 * @param {Lane} lane
 * @param {number} time
 * @param {number} y
 * @returns {Slice | undefined}
 */
export function sliceAt(selection, { thread, regionsTop, framesTop }, time, y) {
    const { run } = selection;

    if (y >= regionsTop && y < framesTop) {
        const depth = Math.floor((y - regionsTop) / SLICE_ROW);
        const visit = run.spans[thread].find(
            (it) => it.start <= time && time <= it.end && depthOfRegion(run, it.region) === depth,
        );
        return visit && { visit };
    }
    const mark = firstMarkFrom(run, thread, time);
    if (mark === run.marks.first[thread + 1] || time < startOfMark(run, thread, mark))
        return undefined;
    const frame = framesOfMark(selection, mark).at(
        y < regionsTop ? -1 : Math.floor((y - framesTop) / SLICE_ROW),
    );
    return frame === undefined ? undefined : { mark, frame };
}
