// Reads what Frame.Encode and Status.Encode write.

/** @typedef {import("./vector.js").Vector} Vector */

/**
 * Bodies are columns, and a column that no body uses is empty. Places are measured from the origin.
 * @typedef {object} World
 * @property {Uint32Array} ids
 * @property {Float32Array} centers
 * @property {Uint8Array} appearance red, green, blue, and a byte of flags with the shape's number above them
 * @property {string[]} shapeNames by number
 * @property {Float32Array} sizes a radius and half of a capsule's straight part, or the half sides of a box that holds the body
 * @property {Uint32Array} geometryIDs
 * @property {Record<number, Geometry | undefined>} geometries by ID; in a replay, those that no earlier frame has
 * @property {Forces | null} forces
 * @property {Uint8Array} weights
 * @property {Int16Array} axes a body's own x and y axes
 * @property {Int16Array} dents
 * @property {Int16Array} headings
 * @property {Float32Array} velocities
 * @property {Record<number, string>} names by index
 * @property {Float32Array} trails
 * @property {Uint32Array} trailPieces a body's index and a number of points
 * @property {Float32Array} trailSpans
 * @property {Primitives} primitives
 * @property {{values: Float64Array, colors: Uint32Array}[]} shadings of its images, in a replay
 * @property {Style} velocityStyle
 * @property {number} dotRadius
 * @property {number} trailWidth
 * @property {{name: string, color: number[]}[]} legend
 * @property {[Vector, Vector][] | null} planes a point and a normal
 * @property {Float64Array} walls
 * @property {boolean} wraps
 * @property {boolean} flat whether the bodies have two dimensions
 * @property {Vector} [focus] the point that the view moves with
 * @property {Vector} origin
 * @property {[Vector, Vector]} bounds
 * @property {Vector} from
 * @property {number} zoom
 * @property {number} upAxis
 * @property {string} view
 * @property {string[]} axisNames
 * @property {boolean} labelled
 * @property {number} arrowTime
 */

/**
 * What a polygon, a hull or a compound has beside its size, in its own coordinates.
 * @typedef {object} Geometry
 * @property {Float32Array} vertices
 * @property {Int16Array} faces for each, a number of corners and then their indices
 * @property {{name: string, center: Vector, axes: Vector[], size: Vector, geometry: number}[]} parts
 */

/**
 * @typedef {object} Forces
 * @property {{name: string, color: number[]}[]} kinds
 * @property {Uint32Array} headers a body's ID and a kind's index
 * @property {Float32Array} points of application
 * @property {Float64Array} vectors in newtons
 * @property {ForceScale} scale
 */

/** The strongest force has an arrow of this length. @typedef {{strongest: number, length: number, labelled: boolean,
 * key: number, keyText: string}} ForceScale */

/**
 * @typedef {object} Primitives
 * @property {Style[]} styles
 * @property {Uint32Array} headers a style's index and a number of points
 * @property {Float32Array} points
 * @property {Float32Array} restLengths
 * @property {Record<number, string>} texts by index
 * @property {Record<number, Bitmap>} images by index
 * @property {Vector} origin
 * @property {Float64Array} strengths of a field's arrows
 * @property {Float64Array} fullStrengths for each field, that of an arrow at its full length
 */

/**
 * @typedef {object} Style
 * @property {"line" | "arrow" | "polygon" | "marker" | "text" | "image"} kind
 * @property {number[]} color
 * @property {number} width
 * @property {number} size
 * @property {number} field from 1
 * @property {boolean} overlay
 * @property {boolean} flatOnly
 * @property {number[] | null} dashes
 * @property {Pattern | null} pattern
 * @property {number[][]} [outline] a marker's
 */

/** Its rows are from the top. With no indices, there is a colour for each pixel.
 * @typedef {{width: number, height: number, colors: Uint32Array, indices?: Uint8Array}} Bitmap */

/** @typedef {{per: number, min: number, max: number}} Proportion */
/** @typedef {{motif: number[][], lead: number, repeats: Proportion, amplitude: Proportion, defaultLength: number,
 * minLength: number}} Pattern */

/**
 * @typedef {object} Cells
 * @property {number} width
 * @property {number} height
 * @property {number} bits for each cell
 * @property {Uint8Array} data
 * @property {number[]} box left, top, right, bottom
 * @property {number[]} view
 * @property {boolean} themed
 * @property {boolean} history
 * @property {string[] | null} labels of the axes, if the values are samples of a continuous field
 * @property {{value: number, name: string, color: number[]}[]} [swatches]
 * @property {string} [colormap] its name
 * @property {Uint8Array} [shades] its colours, as four channels each
 * @property {number[]} [limits]
 * @property {boolean} unbounded
 * @property {boolean} sampled whether there are more cells than these
 * @property {Cells} [detail] more of those in a part
 * @property {Cells} [scale] in a replay, the cells whose colours all frames take
 */

/** @typedef {{x: Float64Array, y: Float64Array}} Series */
/** @typedef {Series & {labels: string[], limits: Float64Array, equal: boolean, dots: boolean, profile: boolean, continues: boolean,
 * profiles: {name: string, y: Float64Array, color: number[]}[] | null}} Path */
/** A replay has a time and a value for each frame in `readings`, of which `reading` is the present one.
 * @typedef {Series & {name: string, xLabel: string, readings: Float64Array, reading?: Float64Array}} Chart */
/** @typedef {{title: string, png: string}} FrameImage a script's figure, in base64 */
/** @typedef {{columns: string[], csv?: string}} Recording */

/**
 * @typedef {object} Frame
 * @property {number} [model]
 * @property {number} time
 * @property {string} clock
 * @property {string} title
 * @property {World} [world]
 * @property {Cells} [cells]
 * @property {Path} [path]
 * @property {Primitives} [drawing] on the cells or the path
 * @property {Chart[]} [charts]
 * @property {FrameImage[]} [images]
 * @property {string} [printed]
 * @property {Recording[]} [recordings]
 */

// These are described in status.go and command.go.
/** @typedef {{name: string, doc: string, widget: "slider" | "number" | "switch" | "menu", live: boolean, min: number, max: number,
 * choices?: string[], default: number, value: number}} Input */
/** @typedef {{model?: number, id: number, name: string, facts: string[][]}} Selected */
/** @typedef {{keyboard: boolean, keys: string[], pointer: boolean, press: boolean, clicks: boolean}} Reads */
/** @typedef {{id: number, name: string, shown: boolean}} Model */
/** @typedef {{id: number, name: string}} Figure */
/** @typedef {{report: string, file: string, line: number}} Failure */
/** @typedef {{playing: boolean, scripted: boolean, touched: boolean, speed: number, fastForward: boolean, reads: Reads, inputs?: Input[],
 * buttons?: string[], models?: Model[], recordings?: Recording[], selected?: Selected, checks: {passed: number, failed: number}}} Controls */
/** @typedef {{title: string, run: number, running: boolean, rerun: boolean, newFrames: boolean, busy: boolean, controls: Controls,
 * failure?: Failure, log?: string, figures?: Figure[], sharing?: {links: string[], guests: string[]}, guest?: string}} Status */
/** @typedef {{verb: string, model?: number, id?: number, name?: string, value?: number, at?: Vector, to?: Vector,
 * radius?: number, down?: boolean, keys?: string[]}} Command */

/** @param {Frame} frame */
export const hasModel = frame => Boolean(frame.world ?? frame.cells ?? frame.path);

export const Flag = { hollow: 1, fades: 2, fixed: 4 }, flagBits = 3;

/** What 1 is in a column of 16-bit fixed-point numbers. */
export const fixedPointOne = 16000;

/** @type {Record<string, new (buffer: ArrayBuffer, at: number, length: number) => unknown>} */
const arrays = { uint8: Uint8Array, int16: Int16Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

/** @param {ArrayBuffer} buffer @returns {(Frame | Status)[]} */
export function decode(buffer) {
  const frames = [], lengths = new DataView(buffer), text = new TextDecoder();
  for (let start = 0; start < buffer.byteLength;) {
    const headerLength = lengths.getUint32(start, true), data = start + 8 + headerLength;
    const header = text.decode(new Uint8Array(buffer, start + 8, headerLength));
    frames.push(JSON.parse(header, (_, value) => value?.array ? new arrays[value.array](buffer, data + value.at, value.length) : value));
    start = data + lengths.getUint32(start + 4, true);
  }
  return frames;
}

/** The place at an index of one of a world's columns.
 * @param {{origin: Vector}} world @param {Float32Array} column @param {number} i @returns {Vector} */
export function placeAt({ origin }, column, i) {
  return [column[3 * i] + origin[0], column[3 * i + 1] + origin[1], column[3 * i + 2] + origin[2]];
}

/** The vector at an index of a column, or null if it is zero.
 * @param {ArrayLike<number>} column @param {number} i @returns {Vector | null} */
export function vectorAt(column, i, scale = 1) {
  if (column.length === 0) return null;
  const x = column[3 * i], y = column[3 * i + 1], z = column[3 * i + 2];
  return x || y || z ? [x * scale, y * scale, z * scale] : null;
}
