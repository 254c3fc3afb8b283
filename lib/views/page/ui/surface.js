// A canvas that fills its place and scrolls over content of any height, drawing only what is in
// sight. Coordinates are those of the content, in CSS pixels.

import { paint } from "./colours.js";
import { div, h } from "./dom.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

/** @import { Tip } from "./tooltip.js" */

const LEAST_DRAG = 4;
const LABEL_PADDING = 4;

/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} Behaviour
 * @property {() => void} draw
 * @property {(at: Point) => Tip | undefined} [tip]
 * @property {(at: Point, event: PointerEvent) => void} [click]
 * @property {(from: Point, to: Point, event: PointerEvent) => void} [dragged]
 */

export class Surface {
    width = 0;
    height = 0;
    top = 0;
    /** @type {{from: Point, to: Point} | undefined} While the user drags. */
    drag;
    #spacer = h("div");
    #characterWidth = 1;

    /**
     * @param {string} name says what it shows to those who cannot see it
     * @param {AbortSignal} signal
     * @param {Behaviour} behaviour
     */
    constructor(name, signal, behaviour) {
        this.behaviour = behaviour;
        this.canvas = h("canvas", { role: "img", "aria-label": name });
        this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
        const attributes = { class: "surface scroll", "data-key": name, tabindex: 0 };
        this.element = h("div", attributes, div("pin", this.canvas), this.#spacer);
        this.element.addEventListener("scroll", () => this.redraw());
        this.#followPointer();

        const observer = new ResizeObserver(() => this.redraw());
        observer.observe(this.element);
        signal.addEventListener("abort", () => observer.disconnect());
    }

    /** @param {number} height */
    set contentHeight(height) {
        this.#spacer.style.height = `${height}px`;
    }

    redraw() {
        const { canvas, pen, element } = this;
        this.width = element.clientWidth;
        this.height = element.clientHeight;
        this.top = Math.round(element.scrollTop);
        if (!this.width || !this.height) return;

        canvas.width = Math.round(this.width * devicePixelRatio);
        canvas.height = Math.round(this.height * devicePixelRatio);
        canvas.style.cssText = `width:${this.width}px;height:${this.height}px`;
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.translate(0, -this.top);
        pen.imageSmoothingEnabled = false;
        pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
        pen.textBaseline = "middle";
        this.#characterWidth = pen.measureText("0").width;
        this.behaviour.draw();
    }

    /** @type {(y: number, height: number) => boolean} */
    inSight = (y, height) => y + height > this.top && y < this.top + this.height;

    /**
     * Scrolls as little as will show a stretch.
     * @param {number} y
     * @param {number} height
     */
    reveal(y, height) {
        const { element } = this;
        element.scrollTop = Math.min(
            y,
            Math.max(element.scrollTop, y + height - element.clientHeight),
        );
        this.redraw();
    }

    /** @type {(fill: string, x: number, y: number, width: number, height: number) => void} */
    fill = (fill, x, y, width, height) => {
        this.pen.fillStyle = fill;
        this.pen.fillRect(x, y, width, height);
    };

    /** @type {(x: number, y: number, width: number, height: number) => void} */
    outline = (x, y, width, height) => {
        this.pen.strokeStyle = paint("ink");
        this.pen.lineWidth = 2;
        this.pen.strokeRect(x + 1, y + 1, Math.max(width - 2, 1), height - 2);
    };

    /**
     * Writes as much of TEXT as fits in a box.
     * @type {(text: string, x: number, y: number, width: number, height: number, colour?:
     *     string) => void}
     */
    label = (text, x, y, width, height, colour = "ink") => {
        const room = Math.floor((width - 1.5 * LABEL_PADDING) / this.#characterWidth);
        if (room < 3) return;
        this.pen.fillStyle = paint(colour);
        const shown = text.length > room ? `${text.slice(0, room - 1)}…` : text;
        this.pen.fillText(shown, x + LABEL_PADDING, y + height / 2 + 0.5, width - LABEL_PADDING);
    };

    /**
     * A labelled box, with a hairline between it and its neighbours.
     * @type {(fill: string, text: string, x: number, y: number, width: number, height: number)
     *     => void}
     */
    box = (fill, text, x, y, width, height) => {
        this.fill(fill, x, y, width > 3 ? width - 1 : width, height - 1);
        this.label(text, x, y, width, height - 1);
    };

    /** @param {MouseEvent} event */
    pointOf(event) {
        const { left, top } = this.canvas.getBoundingClientRect();
        return { x: event.clientX - left, y: event.clientY - top + this.top };
    }

    /** @param {Point} at */
    showTip(at) {
        const { left, top } = this.canvas.getBoundingClientRect();
        const tip = this.behaviour.tip?.(at);
        this.canvas.classList.toggle("pointing", Boolean(tip && this.behaviour.click));
        showTooltip(left + at.x, top + at.y - this.top, tip);
    }

    #followPointer() {
        const { canvas, behaviour } = this;
        /** @type {Point | undefined} */
        let pressedAt;

        canvas.addEventListener("pointerdown", (event) => {
            if (event.button !== 0) return;
            pressedAt = this.pointOf(event);
            canvas.setPointerCapture(event.pointerId);
        });
        canvas.addEventListener("pointermove", (event) => {
            const at = this.pointOf(event);
            const far =
                pressedAt && Math.hypot(at.x - pressedAt.x, at.y - pressedAt.y) > LEAST_DRAG;
            if (!pressedAt || !behaviour.dragged || !(far || this.drag)) return this.showTip(at);
            this.drag = { from: pressedAt, to: at };
            hideTooltip();
            this.redraw();
        });
        canvas.addEventListener("pointerup", (event) => {
            if (this.drag) behaviour.dragged?.(this.drag.from, this.drag.to, event);
            else if (pressedAt) behaviour.click?.(pressedAt, event);
        });
        canvas.addEventListener("lostpointercapture", () => {
            pressedAt = this.drag = undefined;
            this.redraw();
        });
        canvas.addEventListener("pointerleave", hideTooltip);
        this.element.addEventListener("blur", hideTooltip);
    }
}
