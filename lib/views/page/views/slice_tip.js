// What the timeline says of the slice under the pointer.

import { NONE } from "../model/data.js";
import { secondsText } from "../ui/axis.js";
import { densityOfMark } from "../ui/band.js";
import { showSeconds, showShare } from "../ui/format.js";
import { laneName } from "./lanes.js";

/** @import { Run } from "../model/run.js" */
/** @import { Slice } from "./lanes.js" */

const MILLISECOND = 1e3;

/**
 * "MPI · 98.0% busy · core 3 · solve/halo"
 * @param {Run} run
 * @param {number} mark
 */
function markFacts(run, mark) {
    const { marks, data } = run;
    const isCpuTime = !marks.blocked[mark] && data.event === null;
    const facts = [
        data.activities[run.activityOfMarks()[mark]],
        isCpuTime && `${showShare(densityOfMark(run, mark))} busy`,
        marks.core[mark] !== NONE && `core ${marks.core[mark]}`,
        data.regions[marks.region[mark]]?.path,
    ];
    return facts.filter(Boolean).join(" · ");
}

/**
 * @param {Run} run
 * @param {number} thread
 * @param {Slice} slice
 */
export function sliceTip(run, thread, slice) {
    /** @param {number} time */
    const when = (time) => `${laneName(run, thread)} at ${secondsText(time, MILLISECOND)} s`;

    if ("visit" in slice) {
        const { region, start, end } = slice.visit;
        const lines = [showSeconds((end - start) / 1e6), when(start)];
        return { title: run.data.regions[region].path, lines };
    }
    const { mark, frame } = slice;
    const place = run.placeOfLine(run.frames.line[frame]);
    const lines = [place, when(run.marks.at[mark]), markFacts(run, mark)];
    return { title: run.functions[run.frames.fn[frame]].name, lines };
}
