// The part of the run that the timeline has in sight, and how the wheel and the keys move it.

import { secondsText } from "../ui/axis.js";
import { clamp, isShortCut } from "../ui/dom.js";
import { noteState } from "../ui/state.js";

/** @import { Context } from "../ui/state.js" */

const LEAST_WINDOW_US = 100;
const [KEY_ZOOM, KEY_PAN, WHEEL_ZOOM] = [1.4, 0.15, 1.003];
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

export class TimeWindow {
    /** What stays in place under a zoom, as a part of the way along the axis. */
    pivot = 0.5;
    #addressTimer = 0;

    /**
     * @param {Context} context
     * @param {() => void} moved
     */
    constructor({ state, run, signal }, moved) {
        const [from, to] = state.window.split("-").map((seconds) => Number(seconds) * 1e6);

        this.whole = { from: run.data.from, to: run.data.to };
        this.shown = from < to ? { from, to } : this.whole;
        this.moved = moved;
        document.addEventListener("keydown", (event) => this.#followKey(event), { signal });
        signal.addEventListener("abort", () => clearTimeout(this.#addressTimer));
    }

    noteInAddress() {
        const { from, to } = this.shown;
        const text = [from, to].map((time) => secondsText(time, (to - from) / 1e4)).join("-");
        noteState({ window: from <= this.whole.from && to >= this.whole.to ? "" : text });
    }

    /**
     * @param {number} zoom above 1 shows less, and 0 shows all
     * @param {number} pan a part of the width
     */
    move(zoom, pan) {
        const { whole, shown } = this;
        const before = shown.to - shown.from;
        const length = Math.min(Math.max(before / zoom, LEAST_WINDOW_US), whole.to - whole.from);
        const wanted = shown.from + (before - length) * this.pivot + pan * length;
        const from = clamp(wanted, whole.from, whole.to - length);

        this.shown = { from, to: from + length };
        this.moved();
        clearTimeout(this.#addressTimer);
        this.#addressTimer = setTimeout(() => this.noteInAddress(), ADDRESS_DELAY_MS);
    }

    /**
     * @param {WheelEvent} event
     * @param {number} width of the axis
     */
    followWheel(event, width) {
        const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
        event.preventDefault();
        if (sideways) this.move(1, (event.deltaX || event.deltaY) / width);
        else this.move(WHEEL_ZOOM ** -event.deltaY, 0);
    }

    /** @param {KeyboardEvent} event */
    #followKey(event) {
        const key = isShortCut(event) && event.key.toLowerCase();
        if (key === "w") this.move(KEY_ZOOM, 0);
        if (key === "s") this.move(1 / KEY_ZOOM, 0);
        if (key === "a") this.move(1, -KEY_PAN);
        if (key === "d") this.move(1, KEY_PAN);
    }
}
