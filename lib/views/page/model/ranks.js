// Lists of ranks as --rank takes them: "0,3,8-11".

/**
 * Returns a test for the ranks in TEXT, or null if it is no list. An empty list has all ranks.
 * @param {string} text
 * @returns {((rank: number) => boolean) | null}
 */
export function parseRanks(text) {
    if (/^\s*(all)?\s*$/i.test(text)) return () => true;
    /** @type {number[][]} */
    const ranges = [];
    for (const part of text.split(",")) {
        const match = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part);
        if (!match || Number(match[2]) < Number(match[1])) return null;
        ranges.push([Number(match[1]), Number(match[2] ?? match[1])]);
    }
    return (rank) => ranges.some(([first, last]) => first <= rank && rank <= last);
}

/** @param {number[]} ranks in order */
export function listRanks(ranks) {
    const parts = [];
    for (let first = 0, last = 0; first < ranks.length; first = ++last) {
        while (ranks[last + 1] === ranks[last] + 1) last++;
        parts.push(last > first ? `${ranks[first]}-${ranks[last]}` : `${ranks[first]}`);
    }
    return parts.join(",");
}
