// The job's tree of stacks with a node for every frame that the user sees, inlined ones too.

import { NONE, unpackIds, unpackNumbers } from "./data.js";

/** @import { Fn, RunData } from "./data.js" */

export const ROOT_FRAME = 0;
const CUT_OFF_FRAME = 1;

/** @typedef {{parent: Int32Array, firstChild: Int32Array, nextSibling: Int32Array}} Links */

/**
 * @param {Int32Array} parent
 * @returns {Links}
 */
function linksOf(parent) {
    const firstChild = new Int32Array(parent.length).fill(NONE);
    const nextSibling = firstChild.slice();

    for (let frame = parent.length - 1; frame > ROOT_FRAME; frame--) {
        if (parent[frame] === NONE) continue;
        nextSibling[frame] = firstChild[parent[frame]];
        firstChild[parent[frame]] = frame;
    }
    return { parent, firstChild, nextSibling };
}

/** A frame's parent always has a lower index. */
export class Frames {
    /**
     * @param {RunData} data
     * @param {Int32Array} functionOfLine
     * @param {number} cutOffFunction stands for the callers that a stack lacks
     */
    constructor(data, functionOfLine, cutOffFunction) {
        const callers = unpackIds(data.stacks.caller);
        const sites = unpackIds(data.stacks.site);
        const cutOff = unpackNumbers(data.stacks.cutOff);
        const activities = unpackNumbers(data.stacks.activity);
        const depths = unpackNumbers(data.sites.depth);
        const firstLines = unpackIds(data.sites.firstLine);
        const inlineLines = unpackIds(data.inlineLines.line);

        this.count = sites.reduce((count, site) => count + depths[site], CUT_OFF_FRAME + 1);
        const column = () => new Int32Array(this.count).fill(NONE);
        this.parent = column();
        this.site = column();
        this.line = column();
        this.fn = column();
        this.activity = new Uint8Array(this.count);
        this.inlined = new Uint8Array(this.count);
        /** The innermost frame of each stack. */
        this.ofStack = new Int32Array(sites.length);
        this.parent[CUT_OFF_FRAME] = ROOT_FRAME;
        this.fn[CUT_OFF_FRAME] = cutOffFunction;

        for (let stack = 0, frame = CUT_OFF_FRAME + 1; stack < sites.length; stack++) {
            const site = sites[stack];
            const top = cutOff[stack] ? CUT_OFF_FRAME : ROOT_FRAME;
            let parent = callers[stack] === NONE ? top : this.ofStack[callers[stack]];
            for (let depth = depths[site] - 1; depth >= 0; depth--, parent = frame++) {
                this.parent[frame] = parent;
                this.site[frame] = site;
                this.line[frame] = inlineLines[firstLines[site] + depth];
                this.fn[frame] = functionOfLine[this.line[frame]];
                this.activity[frame] = activities[stack];
                this.inlined[frame] = Number(depth < depths[site] - 1);
            }
            this.ofStack[stack] = parent;
        }

        this.links = linksOf(this.parent);
    }

    /**
     * The shape of the terminal's call trees: a function that calls itself is one node, and the C
     * library's start-up code is no caller. `standIn` is the frame that takes each one's samples.
     * @param {Fn[]} functions
     */
    asCalls(functions) {
        const parent = new Int32Array(this.count).fill(NONE);
        const standIn = new Int32Array(this.count);
        const depth = new Int32Array(this.count);
        const asCaller = new Int32Array(this.count);

        for (let frame = ROOT_FRAME + 1; frame < this.count; frame++) {
            const caller = asCaller[this.parent[frame]];
            const recurs = this.fn[frame] === this.fn[caller];
            const startsUp = caller === ROOT_FRAME && functions[this.fn[frame]].startUp;
            if (!recurs) parent[frame] = caller;
            depth[frame] = depth[caller] + Number(!recurs);
            standIn[frame] = recurs ? caller : frame;
            asCaller[frame] = recurs || startsUp ? caller : frame;
        }
        return { links: linksOf(parent), standIn, depth };
    }

    /**
     * Returns KEYS with NONE for each frame that has a caller with its key. Totals are summed over
     * the rest, so that recursion counts once.
     * @param {Int32Array} keys by frame
     * @param {number} keyCount
     */
    outermost(keys, keyCount) {
        const result = new Int32Array(this.count).fill(NONE);
        const { firstChild, nextSibling } = this.links;
        const onPath = new Uint8Array(keyCount);

        for (let frame = firstChild[ROOT_FRAME]; frame !== NONE;) {
            if (keys[frame] !== NONE && !onPath[keys[frame]]) {
                result[frame] = keys[frame];
                onPath[keys[frame]] = 1;
            }
            let next = firstChild[frame];
            for (; next === NONE && frame !== ROOT_FRAME; frame = this.parent[frame]) {
                if (result[frame] !== NONE) onPath[result[frame]] = 0;
                next = nextSibling[frame];
            }
            frame = next;
        }
        return result;
    }
}
