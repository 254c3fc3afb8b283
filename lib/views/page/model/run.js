// One result, unpacked and indexed.

import { NONE, unpackIds, unpackNumbers } from "./data.js";
import { Frames } from "./frames.js";
import { membersOf } from "./members.js";

/** @import { Fn, Packed, RunData } from "./data.js" */

/** As in enum hl_activity. */
export const ACTIVITY = { work: 0, mpi: 1, blocked: 5, count: 6 };

/**
 * @template T
 * @param {() => T} make is called at most once
 */
export function lazily(make) {
    /** @type {T | undefined} */
    let value;
    return () => (value ??= make());
}

/**
 * Item N owns what lies from result[N] up to result[N + 1].
 * @param {number[]} counts
 */
function offsetsOf(counts) {
    const offsets = [0];
    for (const count of counts) offsets.push(offsets[offsets.length - 1] + count);
    return offsets;
}

/**
 * The columns that samples and marks share.
 * @param {Packed} packed
 * @param {number[]} counts by thread
 */
function unpackWeighed(packed, counts) {
    return {
        first: offsetsOf(counts),
        stack: unpackIds(packed.stack),
        region: unpackIds(packed.region),
        blocked: new Uint8Array(unpackNumbers(packed.blocked)),
        weight: unpackNumbers(packed.weight),
    };
}

/** @param {RunData} data */
function unpackMarks(data) {
    const counts = data.threads.map((thread) => thread.marks);
    const marks = unpackWeighed(data.marks, counts);
    const at = unpackNumbers(data.marks.step);
    const since = unpackNumbers(data.marks.length);

    for (let thread = 0; thread < counts.length; thread++) {
        for (let i = marks.first[thread], time = 0; i < marks.first[thread + 1]; i++) {
            at[i] = time += at[i];
            since[i] = time - since[i];
        }
    }
    return { ...marks, at, since, core: unpackIds(data.marks.core) };
}

/** @typedef {{region: number, start: number, end: number}} Span */

/** @param {RunData} data */
function unpackSpans(data) {
    const spans = data.threads.map(() => /** @type {Span[]} */ ([]));
    const regions = unpackIds(data.spans.region);
    const starts = unpackNumbers(data.spans.start);
    const lengths = unpackNumbers(data.spans.length);

    unpackIds(data.spans.thread).forEach((thread, i) =>
        spans[thread].push({ region: regions[i], start: starts[i], end: starts[i] + lengths[i] }),
    );
    return spans;
}

export class Run {
    /** @param {RunData} data */
    constructor(data) {
        this.data = data;
        const name = "[callers unknown]";
        const cutOff = { name, short: name, module: NONE, file: NONE, line: 0 };
        /** @type {Fn[]} */
        this.functions = [...data.functions, cutOff];
        this.cutOffFunction = data.functions.length;
        this.members = membersOf(data);
        this.lines = {
            fn: unpackIds(data.lines.fn),
            file: unpackIds(data.lines.file),
            number: unpackNumbers(data.lines.number),
        };
        this.sites = {
            loop: unpackIds(data.sites.loop),
            instruction: unpackIds(data.sites.instruction),
        };
        const frames = new Frames(data, this.lines.fn, this.cutOffFunction);
        this.frames = frames;
        /** By stack: its innermost frame, when calls into MPI, OpenMP and locks are one frame. */
        this.foldedFrames = unpackIds(data.stacks.folded).map((stack) => frames.ofStack[stack]);

        const counts = data.threads.map((thread) => thread.samples);
        this.samples = {
            ...unpackWeighed(data.samples, counts),
            hits: unpackNumbers(data.samples.hits),
        };
        this.marks = unpackMarks(data);
        /** By thread, in order of entry. */
        this.spans = unpackSpans(data);
        this.hasBlockedTime = this.samples.blocked.includes(1);
        /** Those that occur in the run. */
        this.activities = [...data.activities.keys()].filter((activity) =>
            activity === ACTIVITY.blocked
                ? this.hasBlockedTime
                : frames.activity.includes(activity),
        );

        this.outermostFunctions = lazily(() => frames.outermost(frames.fn, this.functions.length));
        this.outermostLines = lazily(() => frames.outermost(frames.line, this.lines.fn.length));
        this.calls = lazily(() => frames.asCalls(this.functions));
        this.activityOfMarks = lazily(() =>
            this.marks.blocked.map((blocked, mark) =>
                blocked
                    ? ACTIVITY.blocked
                    : frames.activity[frames.ofStack[this.marks.stack[mark]]],
            ),
        );
        this.loopsOfFrames = lazily(() => this.#findLoops());
        this.instructionsOfFrames = lazily(() => {
            const innermost = this.#byFrame(this.sites.instruction);
            return { innermost, outermost: frames.outermost(innermost, data.instructions.length) };
        });
    }

    /** @param {Int32Array} bySite */
    #byFrame(bySite) {
        return this.frames.site.map((site) => (site === NONE ? NONE : bySite[site]));
    }

    /** A frame lies in one loop at each depth of nesting, down to its innermost. */
    #findLoops() {
        const { loops } = this.data;
        const innermost = this.#byFrame(this.sites.loop);
        /** @type {(loop: number) => number[]} */
        const nestOf = (loop) => (loop === NONE ? [] : [...nestOf(loops[loop].parent), loop]);
        const nests = loops.map((_, loop) => nestOf(loop));

        const length = nests.reduce((deepest, nest) => Math.max(deepest, nest.length), 0);
        const outermostByDepth = Array.from({ length }, (_, depth) => {
            const keys = innermost.map((loop) =>
                loop === NONE ? NONE : (nests[loop][depth] ?? NONE),
            );
            return this.frames.outermost(keys, loops.length);
        });
        return { innermost, outermostByDepth };
    }

    /**
     * "stencil.f90:44-45", or "" if the file is unknown.
     * @param {number} file
     * @param {number} first
     * @param {number} [last]
     */
    place(file, first, last = first) {
        if (file === NONE) return "";
        const name = this.data.files[file].path.replace(/^.*\//s, "");
        return name + (first ? `:${first}` : "") + (last > first ? `-${last}` : "");
    }

    /** @param {number} line */
    placeOfLine(line) {
        return line === NONE ? "" : this.place(this.lines.file[line], this.lines.number[line]);
    }

    /**
     * A frame's line. A call into MPI has no code that is the user's, so the line that makes the
     * call stands for it.
     * @param {number} frame
     */
    lineToShow(frame) {
        const { fn, line, parent } = this.frames;
        const calling = this.functions[fn[frame]].folded ? line[parent[frame]] : NONE;
        return calling === NONE ? line[frame] : calling;
    }

    /** @param {number} loop */
    placeOfLoop(loop) {
        const { file, first, last, start } = this.data.loops[loop];
        return this.place(file, first, last) || `at ${start.toString(16)}`;
    }

    /** @param {number} fn */
    moduleName(fn) {
        return this.data.modules[this.functions[fn].module]?.name ?? "";
    }

    /**
     * Returns 1 for each function whose name holds TEXT, in any case.
     * @param {string} text
     */
    matching(text) {
        const wanted = text.toLowerCase();
        return Uint8Array.from(this.functions, (fn) =>
            Number(fn.name.toLowerCase().includes(wanted)),
        );
    }
}
