// The samples of a run that pass the filters, summed by frame.

import { ROOT_FRAME } from "./frames.js";
import { parseNumbers } from "./members.js";
import { ACTIVITY, lazily } from "./run.js";

/** @import { Run } from "./run.js" */

/**
 * As they stand in the address; "" lets everything through.
 * @typedef {object} Filters
 * @property {string} ranks
 * @property {string} threads
 * @property {string} region a path
 * @property {string} from seconds
 * @property {string} to
 * @property {string} blocked counts time off the CPU instead of time on it
 * @property {string} internals shows what runs inside MPI, OpenMP and locks
 */

/** One thread's selected samples. Plain loops over these are much faster than a call for each. */
class Batch {
    count = 0;

    /** @param {number} room */
    constructor(room) {
        this.frames = new Int32Array(room);
        this.weights = new Float64Array(room);
        this.hits = new Float64Array(room);
    }

    /**
     * @param {number} frame
     * @param {number} weight
     * @param {number} hits
     */
    add(frame, weight, hits) {
        this.frames[this.count] = frame;
        this.weights[this.count] = weight;
        this.hits[this.count++] = hits;
    }
}

export class Selection {
    /**
     * @param {Run} run
     * @param {Filters} filters
     */
    constructor(run, filters) {
        const { data, frames } = run;
        const wants = {
            ranks: parseNumbers(filters.ranks) ?? (() => true),
            threads: parseNumbers(filters.threads) ?? (() => true),
        };

        this.run = run;
        this.blocked = Boolean(filters.blocked) && run.hasBlockedTime;
        this.inEvents = data.event !== null && !this.blocked;
        this.frameOfStack = filters.internals ? frames.ofStack : run.foldedFrames;
        this.timed = Boolean(filters.from || filters.to);
        this.narrowed = data.narrowed || this.timed || Boolean(filters.threads || filters.region);
        this.from = parseFloat(filters.from) * 1e6 || data.from;
        this.to = parseFloat(filters.to) * 1e6 || data.to;
        this.hasMember = run.members.numbers.map(wants[run.members.filter]);
        /** The indices of those members. */
        this.members = [...this.hasMember.keys()].filter((member) => this.hasMember[member]);
        this.hasThread = data.threads.map(
            ({ rank, number }) => wants.ranks(data.ranks[rank]) && wants.threads(number),
        );
        const unsampled = data.unsampled.filter((_, rank) => wants.ranks(data.ranks[rank]));
        this.unsampled = this.narrowed || this.blocked ? 0 : unsampled.reduce((a, b) => a + b, 0);
        /** By region plus one, so that NONE has a place. */
        this.hasRegion = new Uint8Array(data.regions.length + 1).fill(Number(!filters.region));
        data.regions.forEach(({ path, parent }, region) => {
            this.hasRegion[region + 1] =
                this.hasRegion[parent + 1] | Number(path === filters.region);
        });

        /** @type {() => Sums} */
        this.sums = lazily(() => sumByFrame(this));
        /** @type {() => Sums} In the shape of the run's calls. */
        this.callSums = lazily(() => sumByCall(this));
    }

    get weight() {
        return this.sums().total[ROOT_FRAME];
    }

    /** With the CPU time that has no samples. */
    get wholeWeight() {
        return this.weight + this.unsampled;
    }

    get hits() {
        return this.sums().totalHits[ROOT_FRAME];
    }

    /** @param {number} frame */
    activityOf(frame) {
        return this.blocked ? ACTIVITY.blocked : this.run.frames.activity[frame];
    }

    /** @param {(member: number, batch: Batch) => void} visit must not keep the batch */
    forEachThread(visit) {
        const { data, members } = this.run;
        const room = data.threads.reduce((most, it) => Math.max(most, it.samples, it.marks), 0);
        const batch = new Batch(room);

        members.ofThread.forEach((member, thread) => {
            if (!this.hasThread[thread]) return;
            batch.count = 0;
            if (this.timed) this.#gatherMarks(thread, batch);
            else this.#gatherSamples(thread, batch);
            if (batch.count) visit(member, batch);
        });
    }

    /**
     * @param {number} thread
     * @param {Batch} batch
     */
    #gatherSamples(thread, batch) {
        const { first, stack, region, blocked, weight, hits } = this.run.samples;
        const { frameOfStack, hasRegion } = this;
        const kind = Number(this.blocked);

        for (let i = first[thread], end = first[thread + 1]; i < end; i++) {
            if (blocked[i] === kind && hasRegion[region[i] + 1])
                batch.add(frameOfStack[stack[i]], weight[i], hits[i]);
        }
    }

    /**
     * As under --from and --to, a mark counts as one hit, with the part of its weight that lies in
     * the range. Its time passed just before it was taken; events are instants.
     * @param {number} thread
     * @param {Batch} batch
     */
    #gatherMarks(thread, batch) {
        const { first, stack, region, blocked, weight, since, at } = this.run.marks;
        const { frameOfStack, hasRegion, from, to, inEvents } = this;
        const kind = Number(this.blocked);

        for (let i = first[thread], end = first[thread + 1]; i < end; i++) {
            if (at[i] < from || blocked[i] !== kind || !hasRegion[region[i] + 1]) continue;
            if (since[i] >= from && at[i] < to) {
                batch.add(frameOfStack[stack[i]], weight[i], 1);
                continue;
            }
            const length = inEvents ? 0 : Math.min(weight[i] / 1e3, at[i] - since[i]);
            const inside = Math.min(at[i], to) - Math.max(at[i] - length, from);
            const part = length ? inside / length : Number(at[i] < to);
            if (part > 0) batch.add(frameOfStack[stack[i]], weight[i] * part, 1);
        }
    }
}

/**
 * @typedef {object} Sums
 * @property {Float64Array} self
 * @property {Float64Array} selfHits
 * @property {Float64Array} total
 * @property {Float64Array} totalHits
 */

/**
 * @param {Int32Array} parent by frame
 * @param {Float64Array} self
 * @param {Float64Array} selfHits
 * @returns {Sums}
 */
function withTotals(parent, self, selfHits) {
    const [total, totalHits] = [self.slice(), selfHits.slice()];

    for (let frame = parent.length - 1; frame > ROOT_FRAME; frame--) {
        if (!total[frame]) continue;
        total[parent[frame]] += total[frame];
        totalHits[parent[frame]] += totalHits[frame];
    }
    return { self, selfHits, total, totalHits };
}

/** @param {Selection} selection */
function sumByFrame(selection) {
    const { parent } = selection.run.frames;
    const [self, selfHits] = [new Float64Array(parent.length), new Float64Array(parent.length)];

    selection.forEachThread((_, { count, frames, weights, hits }) => {
        for (let i = 0; i < count; i++) {
            self[frames[i]] += weights[i];
            selfHits[frames[i]] += hits[i];
        }
    });
    return withTotals(parent, self, selfHits);
}

/** @param {Selection} selection */
function sumByCall(selection) {
    const { links, standIn } = selection.run.calls();
    /** @param {Float64Array} byFrame */
    const moved = (byFrame) => {
        const result = new Float64Array(byFrame.length);
        for (let frame = 0; frame < result.length; frame++)
            result[standIn[frame]] += byFrame[frame];
        return result;
    };
    const { self, selfHits } = selection.sums();
    return withTotals(links.parent, moved(self), moved(selfHits));
}
