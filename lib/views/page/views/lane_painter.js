// Draws the timeline's lanes.

import { NONE } from "../model/data.js";
import { lazily } from "../model/run.js";
import { AXIS_HEIGHT, drawAxis, drawRange, veil } from "../ui/axis.js";
import { Band, canvasOf, firstMarkFrom, xOfTime } from "../ui/band.js";
import {
    REGION_COLOURS,
    activityColour,
    framePainter,
    paint,
    regionColour,
} from "../ui/colours.js";
import { clamp } from "../ui/dom.js";
import { SLICE_ROW, depthOfRegion, framesOfMark, laneName, startOfMark } from "./lanes.js";

/** @import { Scale } from "../ui/band.js" */
/** @import { Context } from "../ui/state.js" */
/** @import { Surface } from "../ui/surface.js" */
/** @import { Lane } from "./lanes.js" */

/** The room for the lanes' names, and within it for the triangle that opens one. */
export const [GUTTER, TOGGLE_WIDTH] = [170, 22];
const NAME_HEIGHT = 13;

export class LanePainter {
    /**
     * @param {Context} context
     * @param {Surface} surface
     */
    constructor({ state, run, selection }, surface) {
        this.run = run;
        this.selection = selection;
        this.surface = surface;
        this.found = state.search ? run.matching(state.search) : undefined;
        this.paintOf = framePainter(run);
        this.colouring = lazily(() => this.#colourMarks(state.colour === "region"));
    }

    /** @param {boolean} byRegion */
    #colourMarks(byRegion) {
        const { data, marks } = this.run;
        if (!byRegion) {
            const colours = data.activities.map((_, activity) => activityColour(activity));
            return { colours, ofMark: this.run.activityOfMarks() };
        }
        return {
            colours: Array.from({ length: REGION_COLOURS + 1 }, (_, i) => regionColour(i + NONE)),
            ofMark: marks.blocked.map((_, mark) => (marks.region[mark] % REGION_COLOURS) - NONE),
        };
    }

    /**
     * @param {Lane[]} allLanes
     * @param {Scale} scale
     */
    draw(allLanes, scale) {
        const { surface } = this;
        const lanes = allLanes.filter((lane) => surface.inSight(lane.top, lane.bottom - lane.top));

        this.#drawBands(lanes, scale);
        for (const lane of lanes) {
            if (lane.framesTop > lane.regionsTop) this.#drawRegions(lane, scale);
            if (lane.open) this.#drawFrames(lane, scale);
        }
        this.#drawNames(allLanes);
        for (const lane of lanes)
            if (!this.#isSelected(lane))
                veil(surface, 0, lane.top, surface.width, lane.bottom - lane.top);
        drawRange(surface, scale, GUTTER, this.selection);
        surface.fill(paint("paper"), 0, surface.top, surface.width, AXIS_HEIGHT);
        drawAxis(surface, scale, GUTTER, surface.top);
    }

    /** @param {Lane} lane */
    #isSelected({ thread, top, bottom }) {
        const { drag } = this.surface;
        if (!drag || drag.from.x >= GUTTER) return this.selection.hasThread[thread];
        return bottom > Math.min(drag.from.y, drag.to.y) && top <= Math.max(drag.from.y, drag.to.y);
    }

    /**
     * @param {Lane[]} lanes
     * @param {Scale} scale
     */
    #drawBands(lanes, scale) {
        const { surface } = this;
        const { colours, ofMark } = this.colouring();
        const band = new Band(this.run, scale, colours, ofMark);
        const image = new ImageData(scale.width, surface.height);

        for (const { thread, top, bandHeight } of lanes) {
            const { start, end } = this.run.data.threads[thread];
            const height = bandHeight - Math.min(2, Math.floor(bandHeight / 6));
            const [left, right] = [start, end].map((time) =>
                clamp(xOfTime(scale, time), 0, scale.width),
            );
            surface.fill(paint("panel"), GUTTER + left, top, right - left, height);
            band.add(thread);
            band.paintInto(image, top - surface.top, height, 1);
        }
        surface.pen.drawImage(canvasOf(image), GUTTER, surface.top);
    }

    /** @type {(fill: string, text: string, left: number, right: number, y: number) => void} */
    #drawSlice = (fill, text, left, right, y) => {
        const [start, end] = [Math.max(left, 0), Math.min(right, this.surface.width - GUTTER)];
        if (end > start && this.surface.inSight(y, SLICE_ROW))
            this.surface.box(fill, text, GUTTER + start, y, end - start, SLICE_ROW);
    };

    /**
     * @param {Lane} lane
     * @param {Scale} scale
     */
    #drawRegions({ thread, regionsTop }, scale) {
        for (const { region, start, end } of this.run.spans[thread]) {
            const y = regionsTop + depthOfRegion(this.run, region) * SLICE_ROW;
            const fill = paint(regionColour(region), "paper", 0.25);
            this.#drawSlice(
                fill,
                this.run.data.regions[region].name,
                xOfTime(scale, start),
                xOfTime(scale, end),
                y,
            );
        }
    }

    /**
     * Marks that follow each other in one function make one slice. Of those within a pixel, one
     * stands for all.
     * @param {Lane} lane
     * @param {Scale} scale
     */
    #drawFrames({ thread, framesTop }, scale) {
        const { run, found } = this;
        const { fn } = run.frames;
        /** @type {{frame: number, left: number}[]} */
        const open = [];
        let right = 0;
        /** @param {number} depth */
        const closeFrom = (depth) =>
            open.splice(depth).forEach(({ frame, left }, i) => {
                const fill = found
                    ? paint(found[fn[frame]] ? "found" : "faint")
                    : this.paintOf(frame);
                this.#drawSlice(
                    fill,
                    run.functions[fn[frame]].short,
                    left,
                    right,
                    framesTop + (depth + i) * SLICE_ROW,
                );
            });

        const end = run.marks.first[thread + 1];
        for (
            let mark = firstMarkFrom(run, thread, scale.from);
            mark < end && right < scale.width;
            mark++
        ) {
            const left = Math.max(
                right,
                Math.round(xOfTime(scale, startOfMark(run, thread, mark))),
            );
            const next = Math.round(xOfTime(scale, run.marks.at[mark]));
            if (next <= left) continue;
            const frames = framesOfMark(this.selection, mark);
            let same = 0;
            while (
                left === right &&
                same < open.length &&
                fn[open[same].frame] === fn[frames[same]]
            )
                same++;
            closeFrom(same);
            for (const frame of frames.slice(same)) open.push({ frame, left });
            right = next;
        }
        closeFrom(0);
    }

    /**
     * Thin lanes have room for only some of their names.
     * @param {Lane[]} lanes
     */
    #drawNames(lanes) {
        const { surface } = this;

        lanes.forEach(({ thread, top, bandHeight, open }, i) => {
            const height = Math.max(bandHeight, NAME_HEIGHT);
            const every = bandHeight < NAME_HEIGHT ? 10 : 1;
            if (i % every || !surface.inSight(top, height)) return;
            if (every === 1)
                surface.label(open ? "▾" : "▸", 2, top, 2 * TOGGLE_WIDTH, height, "muted");
            surface.label(
                laneName(this.run, thread),
                TOGGLE_WIDTH - 4,
                top,
                GUTTER - TOGGLE_WIDTH,
                height,
            );
        });
    }
}
