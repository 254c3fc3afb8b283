// The data that lib/views/html/ puts into the page. It mirrors lib/analysis/model.h: items refer to
// each other by index, with NONE for "none". Times are microseconds from the job's start; weights
// are nanoseconds, or events.

export const NONE = -1;

/**
 * @typedef {object} Fn
 * @property {string} name
 * @property {string} short
 * @property {number} module
 * @property {number} file
 * @property {number} line
 * @property {boolean} [folded] it stands for the insides of MPI, OpenMP or a lock
 * @property {boolean} [startUp] the C library runs it around main() or a thread
 * @property {string} [key] is the same for its partner in the other result
 */

/** @typedef {{name: string, path: string, parent: number}} Region */
/**
 * @typedef {object} Thread
 * @property {number} rank
 * @property {number} number
 * @property {string} name
 * @property {string} process
 * @property {number} start
 * @property {number} end
 * @property {number} samples
 * @property {number} marks
 */
/**
 * @typedef {object} Loop
 * @property {number} fn
 * @property {number} parent
 * @property {number} start
 * @property {number} file
 * @property {number} first
 * @property {number} last
 * @property {string} label
 * @property {string} mnemonics
 */
/**
 * @typedef {[address: number, text: string, file: number, line: number, loop: number, vector:
 *     string]} Instruction
 */
/** @typedef {{path: string, warning?: string | null, lines: Record<number, string>}} SourceFile */
/**
 * @typedef {object} Evidence
 * @property {string} role
 * @property {number} fn
 * @property {number} file
 * @property {number} first
 * @property {number} last
 * @property {string | null} note
 */
/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {string} headline
 * @property {string | null} detail
 * @property {string | null} advice
 * @property {Evidence[]} evidence
 */

/**
 * @typedef {object} Summary
 * @property {string} program
 * @property {string} command
 * @property {string} verdict
 * @property {[label: string, value: string][]} figures
 * @property {[label: string, value: string][]} facts
 * @property {string[]} problems
 * @property {Finding[]} findings
 */

/**
 * A table with many rows: each column is packed into a string.
 * @typedef {Record<string, string>} Packed
 */

/**
 * @typedef {object} RunData
 * @property {string} name
 * @property {string | null} event
 * @property {number} from
 * @property {number} to
 * @property {number} period the weight that one sample should have
 * @property {boolean} narrowed whether the command had a filter other than --rank
 * @property {boolean} thinned whether marks were merged to keep the page small
 * @property {Summary} summary
 * @property {string[]} activities
 * @property {{name: string, own: boolean, advice: string | null}[]} modules
 * @property {SourceFile[]} files
 * @property {Fn[]} functions
 * @property {number[]} ranks their numbers
 * @property {number[]} unsampled by rank, the CPU time without samples
 * @property {Thread[]} threads each owns the next so many samples and marks
 * @property {Region[]} regions
 * @property {Loop[]} loops
 * @property {Instruction[]} instructions
 * @property {number[]} excerpts the first instruction of each unbroken stretch of code
 * @property {Packed} lines
 * @property {Packed} inlineLines
 * @property {Packed} sites
 * @property {Packed} stacks
 * @property {Packed} samples
 * @property {Packed} marks
 * @property {Packed} spans
 */

/**
 * As in lib/analysis/diff.h.
 * @typedef {{variation: number, sigmas: number}} Comparison
 */

/** @typedef {{runs: RunData[], comparison: Comparison | null}} PageData */

const PACKED_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const PACKED_BASE = 32;

/**
 * The inverse of lib/views/html/packed.c.
 * @param {string} text
 */
export function unpackNumbers(text) {
    const digitOf = new Uint8Array(128);
    for (let i = 0; i < PACKED_DIGITS.length; i++) digitOf[PACKED_DIGITS.charCodeAt(i)] = i;

    const bytes = new TextEncoder().encode(text);
    const numbers = new Float64Array(bytes.length);
    let count = 0;
    for (let i = 0, value = 0, scale = 1; i < bytes.length; i++) {
        const digit = digitOf[bytes[i]];
        value += (digit % PACKED_BASE) * scale;
        scale *= PACKED_BASE;
        if (digit < PACKED_BASE) {
            numbers[count++] = value;
            value = 0;
            scale = 1;
        }
    }
    return numbers.slice(0, count);
}

/** @param {string} text */
export function unpackIds(text) {
    const ids = new Int32Array(unpackNumbers(text));
    for (let i = 0; i < ids.length; i++) ids[i] += NONE;
    return ids;
}
