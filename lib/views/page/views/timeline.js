// The timeline, and how it answers the mouse and the keys.

import { listNumbers, memberName } from "../model/members.js";
import { AXIS_HEIGHT, rangeState, secondsText } from "../ui/axis.js";
import { densityOfMark, timeOfX } from "../ui/band.js";
import { activityColour, paint, regionColour } from "../ui/colours.js";
import { clamp, h, isShortCut } from "../ui/dom.js";
import { showSeconds, showShare } from "../ui/format.js";
import { go, noteState } from "../ui/state.js";
import { Surface } from "../ui/surface.js";
import { choice, codeState, emptyNote, hint, legend, toolbar } from "../ui/widgets.js";
import { codeDock } from "./code.js";
import { GUTTER, LanePainter, TOGGLE_WIDTH } from "./lane_painter.js";
import { laneName, layOutLanes, sliceAt, threadsWithLanes } from "./lanes.js";

/** @typedef {import("../ui/surface.js").Point} Point */

const LEAST_WINDOW = 100;
const KEY_ZOOM = 1.4;
const KEY_PAN = 0.15;
const WHEEL_ZOOM = 1.003;
const LANES_OPEN_AT_FIRST = 2;
const REGIONS_IN_LEGEND = 6;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

class Timeline {
    /** @type {import("./lanes.js").Lane[]} */
    lanes = [];
    /** Where the keys zoom: the pointer's part of the way along the axis. */
    pivot = 0.5;
    /** @type {Point | undefined} Where the arrow keys are. */
    cursor;
    #addressTimer = 0;

    /** @param {import("../ui/state.js").Context} context */
    constructor(context) {
        const { state, run, signal } = context;
        const threads = threadsWithLanes(run);
        const [from, to] = state.window.split("-").map((seconds) => Number(seconds) * 1e6);

        this.context = context;
        this.window = from < to ? { from, to } : { from: run.data.from, to: run.data.to };
        const usual =
            threads.length > 2 * LANES_OPEN_AT_FIRST ? [] : threads.slice(0, LANES_OPEN_AT_FIRST);
        this.open = state.open ? state.open.split(".").map(Number) : usual;
        /** @type {Surface} */
        this.surface = new Surface("timeline", signal, {
            draw: () => this.#draw(),
            tip: (at) => this.#tip(at),
            click: (at, event) => this.#click(at, event.shiftKey || event.ctrlKey || event.metaKey),
            dragged: (from, to, event) => this.#dragged(from, to, event.shiftKey),
        });
        this.painter = new LanePainter(context, this.surface);

        const { canvas, element } = this.surface;
        canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
        canvas.addEventListener("pointermove", (event) =>
            this.#pivotAt(this.surface.pointOf(event)),
        );
        element.addEventListener("keydown", (event) => this.#moveCursor(event));
        document.addEventListener("keydown", (event) => this.#zoomByKey(event), { signal });
        signal.addEventListener("abort", () => clearTimeout(this.#addressTimer));
    }

    get scale() {
        return { ...this.window, width: Math.max(1, this.surface.width - GUTTER) };
    }

    #draw() {
        const { surface, cursor } = this;
        this.lanes = layOutLanes(
            this.context.selection,
            this.open,
            AXIS_HEIGHT,
            surface.height - AXIS_HEIGHT,
        );
        surface.contentHeight = this.lanes[this.lanes.length - 1].bottom;
        this.painter.draw(this.lanes, this.scale);
        if (cursor)
            surface.fill(
                paint("ink"),
                cursor.x - 1,
                cursor.y - 1,
                2,
                this.#laneAt(cursor)?.bandHeight ?? 0,
            );
    }

    /** @param {Point} at */
    #laneAt({ y }) {
        return y < this.surface.top + AXIS_HEIGHT
            ? undefined
            : this.lanes.find((lane) => y < lane.bottom);
    }

    /** @param {Point} at */
    #sliceAt(at) {
        const lane = this.#laneAt(at);
        return (
            lane && sliceAt(this.context.selection, lane, timeOfX(this.scale, at.x - GUTTER), at.y)
        );
    }

    /** @param {Point} at */
    #tip(at) {
        const { run } = this.context;
        const lane = this.#laneAt(at);
        if (!lane) return undefined;
        const name = laneName(run, lane.thread);
        if (at.x < GUTTER) {
            const help =
                at.x < TOGGLE_WIDTH
                    ? "Show or hide its stacks"
                    : "Click or drag to select; Shift adds";
            return {
                title: name,
                lines: [memberName("thread", run.data.threads[lane.thread].number), help],
            };
        }
        const slice = this.#sliceAt(at);
        if (!slice) return undefined;
        if ("span" in slice) {
            const { region, start, end } = slice.span;
            const visit = `${showSeconds((end - start) / 1e6)} from ${secondsText(start, 1e3)} s`;
            return { title: run.data.regions[region].path, lines: [visit, name] };
        }
        const { mark, frame } = slice;
        const [core, use] = [run.marks.core[mark], showShare(densityOfMark(run, mark))];
        const doing = [
            run.data.activities[run.activityOfMarks()[mark]],
            !run.marks.blocked[mark] && run.data.event === null && `${use} busy`,
            core >= 0 && `core ${core}`,
            run.data.regions[run.marks.region[mark]]?.path,
        ];
        const when = `${name} at ${secondsText(run.marks.at[mark], 1e3)} s`;
        const lines = [
            run.placeOfLine(run.frames.line[frame]),
            when,
            doing.filter(Boolean).join(" · "),
        ];
        return { title: run.functions[run.frames.fn[frame]].name, lines };
    }

    /**
     * @param {Point} at
     * @param {boolean} adding
     */
    #click(at, adding) {
        const { frames, lines, data } = this.context.run;
        const lane = this.#laneAt(at);
        if (!lane) return;
        if (at.x < TOGGLE_WIDTH) {
            const others = this.open.filter((thread) => thread !== lane.thread);
            return this.go({
                open: (lane.open ? others : [...others, lane.thread]).join(".") || "none",
            });
        }
        if (at.x < GUTTER) return this.#dragged(at, at, adding);

        const slice = this.#sliceAt(at);
        if (!slice) return;
        if ("span" in slice) return this.go({ region: data.regions[slice.span.region].path });
        const isCall =
            data.functions[frames.fn[slice.frame]]?.folded &&
            frames.line[frames.parent[slice.frame]] >= 0;
        const line = frames.line[isCall ? frames.parent[slice.frame] : slice.frame];
        if (line >= 0) this.go(codeState(lines.fn[line], lines.file[line], lines.number[line]));
    }

    /**
     * Along the lanes a drag selects a range of time; down their names, members.
     * @param {Point} from
     * @param {Point} to
     * @param {boolean} adding
     */
    #dragged(from, to, adding) {
        const { state, run, selection } = this.context;
        if (from.x >= GUTTER)
            return this.go(rangeState(this.scale, [from.x - GUTTER, to.x - GUTTER]));

        const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
        const lanes = this.lanes.filter((lane) => lane.bottom > top && lane.top <= bottom);
        const { filter, numbers, ofThread } = run.members;
        const chosen = new Set(lanes.map((lane) => ofThread[lane.thread]));
        const kept = adding && state[filter] ? selection.hasMember : [];
        const list = listNumbers(numbers.filter((_, member) => chosen.has(member) || kept[member]));
        this.go({ [filter]: list === state[filter] ? "" : list });
    }

    #windowText() {
        const { from, to } = this.window;
        const { data } = this.context.run;
        const whole = from <= data.from && to >= data.to;
        return whole
            ? ""
            : [from, to].map((time) => secondsText(time, (to - from) / 1e4)).join("-");
    }

    /** @param {Partial<import("../ui/state.js").State>} changes */
    go(changes) {
        noteState({ window: this.#windowText() });
        go(changes);
    }

    /**
     * @param {number} zoom above 1 shows less
     * @param {number} pan a part of the width
     */
    move(zoom, pan) {
        const { data } = this.context.run;
        const before = this.window.to - this.window.from;
        const length = Math.min(Math.max(before / zoom, LEAST_WINDOW), data.to - data.from);
        const wanted = this.window.from + (before - length) * this.pivot + pan * length;
        const from = clamp(wanted, data.from, data.to - length);

        this.window = { from, to: from + length };
        this.surface.redraw();
        clearTimeout(this.#addressTimer);
        this.#addressTimer = window.setTimeout(
            () => noteState({ window: this.#windowText() }),
            ADDRESS_DELAY_MS,
        );
    }

    /** @param {Point} at */
    #pivotAt({ x }) {
        this.pivot = clamp((x - GUTTER) / this.scale.width, 0, 1);
    }

    /**
     * Over the names the wheel scrolls, as usual.
     * @param {WheelEvent} event
     */
    #wheel(event) {
        if (this.surface.pointOf(event).x < GUTTER) return;
        event.preventDefault();
        const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
        if (sideways) this.move(1, (event.deltaX || event.deltaY) / this.scale.width);
        else this.move(WHEEL_ZOOM ** -event.deltaY, 0);
    }

    /** @param {KeyboardEvent} event */
    #zoomByKey(event) {
        const moves = { w: [KEY_ZOOM, 0], s: [1 / KEY_ZOOM, 0], a: [1, -KEY_PAN], d: [1, KEY_PAN] };
        const move = new Map(Object.entries(moves)).get(event.key.toLowerCase());
        if (move && isShortCut(event)) this.move(move[0], move[1]);
    }

    /** @param {KeyboardEvent} event */
    #moveCursor(event) {
        const { surface, lanes } = this;
        const steps = {
            ArrowLeft: [-8, 0],
            ArrowRight: [8, 0],
            ArrowUp: [0, -1],
            ArrowDown: [0, 1],
        };
        const step = new Map(Object.entries(steps)).get(event.key);

        if (this.cursor && event.key === "Enter") this.#click(this.cursor, false);
        else if (this.cursor && event.key === " ") this.#click({ ...this.cursor, x: 0 }, false);
        else if (step && isShortCut(event)) {
            const { x, y } = this.cursor ?? { x: GUTTER + this.scale.width / 2, y: 0 };
            const lane =
                lanes[clamp(lanes.findIndex((it) => y < it.bottom) + step[1], 0, lanes.length - 1)];
            this.cursor = { x: clamp(x + step[0], GUTTER, surface.width - 1), y: lane.top + 1 };
            this.#pivotAt(this.cursor);
            surface.reveal(lane.top - AXIS_HEIGHT, lane.bandHeight + AXIS_HEIGHT);
            surface.showTip(this.cursor);
        } else return;
        event.preventDefault();
    }
}

/** @param {import("../ui/state.js").Context} context */
function timelineLegend({ state, run }) {
    const { regions, activities } = run.data;
    return legend(
        state.colour === "region"
            ? regions.slice(0, REGIONS_IN_LEGEND).map(({ name }, id) => [regionColour(id), name])
            : run.activities.map((activity) => [activityColour(activity), activities[activity]]),
    );
}

/** @param {import("../ui/state.js").Context} context */
export function timelineView(context) {
    const { state, run } = context;
    if (!threadsWithLanes(run).length) return [emptyNote("This result has no timeline.")];

    const timeline = new Timeline(context);
    /** @type {(label: string, click: () => void) => HTMLElement} */
    const button = (label, click) => h("button", { click, "data-key": label }, label);
    const tools = toolbar(
        run.data.regions.length > 0 && choice(state, "colour", { Activity: "", Region: "region" }),
        button("Show all", () => timeline.move(0, 0)),
        button("Select what is shown", () =>
            timeline.go(rangeState(timeline.scale, [0, Infinity])),
        ),
        hint("Wheel or W, S to zoom · A, D to pan · drag to select · click for the source"),
        timelineLegend(context),
    );
    return [tools, timeline.surface.element, codeDock(context)];
}
