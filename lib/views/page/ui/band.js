// Marks as a band along the time axis: in each column of pixels, their colours stacked as high as
// the threads were busy.

import { rgbOf } from "./colours.js";
import { h } from "./dom.js";

/** @import { Run } from "../model/run.js" */

/** @typedef {{from: number, to: number, width: number}} Scale microseconds to pixels */

/** @type {(scale: Scale, time: number) => number} */
export const xOfTime = ({ from, to, width }, time) => ((time - from) / (to - from)) * width;

/** @type {(scale: Scale, x: number) => number} */
export const timeOfX = ({ from, to, width }, x) => from + (x / width) * (to - from);

/**
 * The first of a thread's marks that was taken at TIME or later.
 * @param {Run} run
 * @param {number} thread
 * @param {number} time
 */
export function firstMarkFrom({ marks }, thread, time) {
    let [low, high] = [marks.first[thread], marks.first[thread + 1]];
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (marks.at[middle] < time) low = middle + 1;
        else high = middle;
    }
    return low;
}

/**
 * The part of its time, from 0 to 1, that a mark's weight accounts for.
 * @param {Run} run
 * @param {number} mark
 */
export function densityOfMark({ marks, data }, mark) {
    if (data.event !== null && !marks.blocked[mark]) return 1;
    return Math.min(1, marks.weight[mark] / 1e3 / (marks.at[mark] - marks.since[mark] || 1));
}

export class Band {
    /**
     * @param {Run} run
     * @param {Scale} scale
     * @param {string[]} colours from the bottom up
     * @param {Uint8Array} colourOfMark
     */
    constructor(run, scale, colours, colourOfMark) {
        this.run = run;
        this.scale = scale;
        this.colourOfMark = colourOfMark;
        this.pixels = colours.map(
            (name) => new Uint32Array(Uint8Array.of(...rgbOf(name), 255).buffer)[0],
        );
        /** By column and then by colour: how many threads did that, on average. */
        this.loads = new Float32Array(scale.width * colours.length);
    }

    /** @param {number} thread */
    add(thread) {
        const { run, loads, colourOfMark } = this;
        const { since, at, first } = run.marks;
        const { from, to, width } = this.scale;
        const [perTime, colours] = [width / (to - from), this.pixels.length];

        for (let i = firstMarkFrom(run, thread, from), end = first[thread + 1]; i < end; i++) {
            if (since[i] >= to) continue;
            const left = Math.max(0, (since[i] - from) * perTime);
            const right = Math.min(width, (at[i] - from) * perTime);
            const density = densityOfMark(run, i);
            for (let x = left | 0; x < right; x++)
                loads[x * colours + colourOfMark[i]] +=
                    density * (Math.min(right, x + 1) - Math.max(left, x));
        }
    }

    /** @param {number} counted how many of the colours */
    greatestLoad(counted) {
        const colours = this.pixels.length;
        let greatest = 0;
        for (let i = 0; i < this.loads.length; i += colours)
            greatest = Math.max(
                greatest,
                this.loads.subarray(i, i + counted).reduce((a, b) => a + b),
            );
        return greatest;
    }

    /**
     * Paints what was added, and forgets it.
     * @param {ImageData} image as wide as the scale; rows beyond it are dropped
     * @param {number} top
     * @param {number} height
     * @param {number} fullLoad the load that fills the height
     */
    paintInto(image, top, height, fullLoad) {
        const { loads, pixels } = this;
        const { width } = image;
        const target = new Uint32Array(image.data.buffer);

        for (let x = 0; x < width; x++) {
            let y = top + height;
            for (let colour = 0, load = 0; colour < pixels.length; colour++) {
                load += loads[x * pixels.length + colour];
                const end = top + height - Math.round(Math.min(1, load / fullLoad) * height);
                while (y > end)
                    if (--y >= 0 && y < image.height) target[y * width + x] = pixels[colour];
            }
        }
        loads.fill(0);
    }
}

/**
 * Unlike pixels, a canvas can be drawn at the screen's scale and over a background.
 * @param {ImageData} image
 */
export function canvasOf(image) {
    const canvas = h("canvas", { width: image.width, height: image.height });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
}
