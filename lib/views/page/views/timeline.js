// The timeline, and how it answers the mouse and the keys.

import { NONE } from "../model/data.js";
import { listNumbers, memberName } from "../model/members.js";
import { AXIS_HEIGHT, rangeState } from "../ui/axis.js";
import { timeOfX } from "../ui/band.js";
import { REGION_COLOURS, activityLabels, paint, regionColour } from "../ui/colours.js";
import { clamp, h, isShortCut } from "../ui/dom.js";
import { go } from "../ui/state.js";
import { Surface } from "../ui/surface.js";
import { choice, codeState, emptyNote, hint, legend, toolbar } from "../ui/widgets.js";
import { codeDock } from "./code.js";
import { GUTTER, LanePainter, TOGGLE_WIDTH } from "./lane_painter.js";
import { laneName, lanesOpenAtFirst, layOutLanes, sliceAt, threadsWithLanes } from "./lanes.js";
import { sliceTip } from "./slice_tip.js";
import { TimeWindow } from "./time_window.js";

/** @import { Context, State } from "../ui/state.js" */
/** @import { Point } from "../ui/surface.js" */
/** @import { Lane, Slice } from "./lanes.js" */

const CURSOR_STEP = 8;

class Timeline {
    /** @type {Lane[]} */
    lanes = [];
    /** @type {Point | undefined} Where the arrow keys are. */
    cursor;

    /** @param {Context} context */
    constructor(context) {
        const { state, run, signal } = context;

        this.context = context;
        this.open = state.open ? state.open.split(".").map(Number) : lanesOpenAtFirst(run);
        /** @type {Surface} */
        this.surface = new Surface("timeline", signal, {
            draw: () => this.#draw(),
            tip: (at) => this.#tip(at),
            click: (at, event) => this.#click(at, event.shiftKey),
            dragged: (from, to, event) => this.#dragged(from, to, event.shiftKey),
        });
        const { surface } = this;
        this.painter = new LanePainter(context, surface);
        this.window = new TimeWindow(context, () => surface.redraw());

        surface.element.addEventListener("keydown", (event) => this.#followKey(event));
        surface.canvas.addEventListener("pointermove", (it) => this.#pivotAt(surface.pointOf(it)));
        // Over the names the wheel scrolls, as usual.
        surface.canvas.addEventListener("wheel", (event) => {
            if (surface.pointOf(event).x >= GUTTER)
                this.window.followWheel(event, this.scale.width);
        });
    }

    get scale() {
        return { ...this.window.shown, width: Math.max(1, this.surface.width - GUTTER) };
    }

    /** @param {Partial<State>} changes */
    go(changes) {
        this.window.noteInAddress();
        go(changes);
    }

    #draw() {
        const { surface, cursor } = this;
        const room = surface.height - AXIS_HEIGHT;

        this.lanes = layOutLanes(this.context.selection, this.open, AXIS_HEIGHT, room);
        surface.contentHeight = this.lanes[this.lanes.length - 1].bottom;
        this.painter.draw(this.lanes, this.scale);
        const lane = cursor && this.#laneAt(cursor);
        if (lane) surface.fill(paint("ink"), cursor.x - 1, lane.top, 2, lane.bandHeight);
    }

    /** @param {Point} at */
    #laneAt({ y }) {
        if (y < this.surface.top + AXIS_HEIGHT) return undefined;
        return this.lanes.find((lane) => y < lane.bottom);
    }

    /**
     * @param {Lane} lane
     * @param {Point} at
     */
    #sliceAt(lane, { x, y }) {
        return sliceAt(this.context.selection, lane, timeOfX(this.scale, x - GUTTER), y);
    }

    /** @param {Point} at */
    #pivotAt({ x }) {
        this.window.pivot = clamp((x - GUTTER) / this.scale.width, 0, 1);
    }

    /** @param {Point} at */
    #tip(at) {
        const { run } = this.context;
        const lane = this.#laneAt(at);
        if (!lane) return undefined;

        const title = laneName(run, lane.thread);
        const thread = memberName("thread", run.data.threads[lane.thread].number);
        if (at.x < TOGGLE_WIDTH) return { title, lines: ["Show or hide its stacks"] };
        if (at.x < GUTTER) return { title, lines: [thread, "Click or drag to select; Shift adds"] };
        const slice = this.#sliceAt(lane, at);
        return slice && sliceTip(run, lane.thread, slice);
    }

    /**
     * @param {Point} at
     * @param {boolean} adding
     */
    #click(at, adding) {
        const lane = this.#laneAt(at);
        if (!lane) return;
        if (at.x < TOGGLE_WIDTH) this.#toggle(lane);
        else if (at.x < GUTTER) this.#selectLanes([lane], adding);
        else this.#choose(this.#sliceAt(lane, at));
    }

    /**
     * Along the lanes a drag selects a range of time; down their names, members.
     * @param {Point} from
     * @param {Point} to
     * @param {boolean} adding
     */
    #dragged(from, to, adding) {
        const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
        const lanes = this.lanes.filter((lane) => lane.bottom > top && lane.top <= bottom);

        if (from.x < GUTTER) this.#selectLanes(lanes, adding);
        else this.go(rangeState(this.scale, [from.x - GUTTER, to.x - GUTTER]));
    }

    /** @param {Lane} lane */
    #toggle({ thread, open }) {
        const others = this.open.filter((it) => it !== thread);
        this.go({ open: (open ? others : [...others, thread]).join(".") || "none" });
    }

    /**
     * Selecting what is selected already clears the filter.
     * @param {Lane[]} lanes
     * @param {boolean} adding
     */
    #selectLanes(lanes, adding) {
        const { state, run, selection } = this.context;
        const { filter, numbers, ofThread } = run.members;
        const chosen = new Set(lanes.map((lane) => ofThread[lane.thread]));
        const kept = adding && state[filter] ? selection.hasMember : [];
        const list = listNumbers(numbers.filter((_, member) => chosen.has(member) || kept[member]));
        this.go({ [filter]: list === state[filter] ? "" : list });
    }

    /** @param {Slice | undefined} slice */
    #choose(slice) {
        const { run } = this.context;
        if (!slice) return;
        if ("visit" in slice) return this.go({ region: run.data.regions[slice.visit.region].path });

        const { fn, file, number } = run.lines;
        const line = run.lineToShow(slice.frame);
        if (line !== NONE) this.go(codeState(fn[line], file[line], number[line]));
    }

    /** @param {KeyboardEvent} event */
    #followKey(event) {
        const { key } = event;
        const right = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
        const down = Number(key === "ArrowDown") - Number(key === "ArrowUp");

        if (this.cursor && key === "Enter") this.#click(this.cursor, false);
        else if (this.cursor && key === " ") this.#click({ ...this.cursor, x: 0 }, false);
        else if ((right || down) && isShortCut(event)) this.#moveCursor(right, down);
        else return;
        event.preventDefault();
    }

    /**
     * @param {number} right
     * @param {number} down
     */
    #moveCursor(right, down) {
        const { surface, lanes } = this;
        const { x, y } = this.cursor ?? { x: GUTTER + this.scale.width / 2, y: 0 };
        const current = lanes.findIndex((lane) => y < lane.bottom);
        const { top, bandHeight } = lanes[clamp(current + down, 0, lanes.length - 1)];

        this.cursor = { x: clamp(x + right * CURSOR_STEP, GUTTER, surface.width - 1), y: top + 1 };
        this.#pivotAt(this.cursor);
        surface.reveal(top - AXIS_HEIGHT, bandHeight + AXIS_HEIGHT);
        surface.showTip(this.cursor);
    }
}

/** @param {Context} context */
function timelineLegend({ state, run }) {
    if (state.colour !== "region") return legend(activityLabels(run, run.activities));
    const regions = run.data.regions.slice(0, REGION_COLOURS);
    return legend(Object.fromEntries(regions.map(({ name }, id) => [regionColour(id), name])));
}

/** @param {Context} context */
export function timelineView(context) {
    const { state, run } = context;
    if (!threadsWithLanes(run).length) return [emptyNote("This result has no timeline.")];

    const timeline = new Timeline(context);
    /** @type {(label: string, click: () => void) => HTMLElement} */
    const button = (label, click) => h("button", { click, "data-key": label }, label);
    const tools = toolbar(
        run.data.regions.length > 0 && choice(state, "colour", { Activity: "", Region: "region" }),
        button("Show all", () => timeline.window.move(0, 0)),
        button("Select what is shown", () =>
            timeline.go(rangeState(timeline.scale, [0, Infinity])),
        ),
        hint("Wheel or W, S to zoom · A, D to pan · drag to select · click for the source"),
        timelineLegend(context),
    );
    return [tools, timeline.surface.element, codeDock(context)];
}
