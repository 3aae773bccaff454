// Draws batches of dots, lines, lit solids and loose faces with WebGL2. Everything is given in the camera's space.

import { fitCanvas } from "./dom.js";
import { Marking, meshes } from "./shapes.js";
import { cross, minus, plus, scaled, unit } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */
/** @typedef {import("./theme.js").Color} Color */

const projection = `#version 300 es
uniform vec4 projection; // width and height in CSS pixels, perspective, and dots for a pixel
vec4 project(vec3 p) {
  float w = 1. - p.z * projection.z;
  return vec4(p.x * projection.y / projection.x, p.y, projection.z > 0. ? w - .04 : -.63 * atan(p.z), w);
}
`;

const lighting = `#version 300 es
precision highp float;
in vec4 ink;
out vec4 pixel;
uniform bool unlit;
vec3 lit(vec3 color, vec3 normal) {
  if (unlit) return color;
  const vec3 light = normalize(vec3(-.45, .65, .62)), halfway = normalize(light + vec3(0, 0, 1));
  return color * (.55 + .55 * max(dot(normal, light), -.15)) + .3 * pow(max(dot(normal, halfway), 0.), 40.);
}
`;

/** Each program's attributes are vec4s, at locations from 0 up. */
const sources = {
  dots: [`layout(location=0) in vec4 place; layout(location=1) in vec4 color;
    out vec4 ink; out float radius;
    void main() { gl_Position = project(place.xyz); radius = place.w * projection.w; gl_PointSize = 2. * radius + 1.;
      ink = color / 255.; }`,
  `in float radius;
    void main() {
      vec2 p = (2. * gl_PointCoord - 1.) * (radius + .5) / radius;
      float cover = min((1. - length(p)) * radius + .5, 1.);
      if (cover <= 0.) discard;
      float rim = unlit && radius > 3. ? .4 * clamp(1.8 - (1. - length(p)) * radius, 0., 1.) : 0.;
      pixel = vec4(lit(ink.rgb, normalize(vec3(p.x, -p.y, sqrt(max(1. - dot(p, p), 0.))))) * (1. - rim), 1) * cover * ink.a;
    }`],
  lines: [`layout(location=0) in vec4 from; layout(location=1) in vec4 to; layout(location=2) in vec4 color;
    out vec4 ink; out vec2 edge;
    void main() {
      vec4 a = project(from.xyz), b = project(to.xyz);
      vec2 way = normalize((b.xy / b.w - a.xy / a.w) * projection.xy + 1e-9);
      float reach = .5 * from.w + .5 / projection.w, side = float(gl_VertexID & 1) * 2. - 1.;
      gl_Position = gl_VertexID < 2 ? a : b;
      gl_Position.xy += vec2(-way.y, way.x) * side * reach * 2. / projection.xy * gl_Position.w;
      edge = vec2(side, 1) * reach * projection.w;
      ink = color / 255.;
    }`,
  `in vec2 edge;
    void main() { pixel = vec4(ink.rgb, 1) * ink.a * clamp(edge.y - abs(edge.x), 0., 1.); }`],
  faces: [`layout(location=0) in vec4 place; // w is 0 on an edge, and 1 away from it
    layout(location=1) in vec4 normal; layout(location=2) in vec4 color;
    out vec4 ink; out float inward; out vec3 facing;
    void main() { gl_Position = project(place.xyz); inward = place.w; facing = normal.xyz; ink = color / 255.; }`,
  `in float inward; in vec3 facing;
    void main() {
      float edge = clamp(1.8 - inward / (fwidth(inward) + 1e-9), 0., 1.);
      pixel = vec4(lit(ink.rgb, facing) * (1. - .4 * edge), 1) * ink.a;
    }`],
  solids: [`layout(location=0) in vec4 center; // w is half of a capsule's straight part, in radii
    layout(location=1) in vec4 x; // w is the marking
    layout(location=2) in vec4 y; layout(location=3) in vec4 z; layout(location=4) in vec4 color;
    layout(location=5) in vec3 position; layout(location=6) in vec4 normal;
    out vec4 ink; out vec3 facing; out vec3 own; flat out float marking;
    void main() {
      gl_Position = project(center.xyz + mat3(x.xyz, y.xyz, z.xyz) * (position + vec3(0, normal.w * center.w, 0)));
      facing = normalize(mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz)) * normal.xyz);
      own = position;
      marking = x.w;
      ink = color / 255.;
    }`,
  `in vec3 facing; in vec3 own; flat in float marking;
    void main() {
      vec3 grain = fwidth(own) + 1e-9; // what a dot of the screen covers
      vec3 edges = clamp(1.8 - max(.99999 - abs(own), 0.) / grain, 0., 1.),
        seams = clamp(.5 + max(vec3(.6), .04 / grain) - abs(own) / grain, 0., 1.);
      // Every point of a box is on one of its faces, and on an edge it is near a second.
      float edge = edges.x + edges.y + edges.z - 1., seam = max(seams.z, own.x > 0. ? seams.y : 0.);
      float dark = marking == ${Marking.edges}. ? .4 * clamp(edge, 0., 1.) : marking == ${Marking.seams}. ? .6 * seam : 0.;
      float outward = length(own.xy), rim = clamp(1.8 - (1. - outward) / (fwidth(outward) + 1e-9), 0., 1.);
      if (unlit && (marking == ${Marking.rim}. || marking == ${Marking.seams}.)) dark = max(dark, .4 * rim);
      float radial = length(own.xz), brim = clamp(1.8 - (1. - radial) / (fwidth(radial) + 1e-9), 0., 1.);
      if (marking == ${Marking.stripe}. || marking == ${Marking.brim}.) dark = .4 * (abs(own.y) < .99999 ? edges.y : brim);
      if (marking == ${Marking.stripe}. && own.x > 0.) dark = max(dark, .6 * seams.z);
      pixel = vec4(lit(ink.rgb, normalize(facing)) * (1. - dark), 1) * ink.a;
    }`],
};

/** A growing list of things of one kind. */
export class Batch {
  data = new Float32Array(1024);
  used = 0;

  /** @param {Vector | Color} v @param {number} fourth */
  put(v, fourth) {
    if (this.used === this.data.length) {
      const larger = new Float32Array(2 * this.used);
      larger.set(this.data);
      this.data = larger;
    }
    const { data, used } = this;
    data[used] = v[0];
    data[used + 1] = v[1];
    data[used + 2] = v[2];
    data[used + 3] = fourth;
    this.used += 4;
  }

  /** @param {Vector} center @param {number} radius in pixels @param {Color} color */
  dot(center, radius, color) {
    this.put(center, radius);
    this.put(color, color[3]);
  }

  /** @param {Vector} from @param {Vector} to @param {number} width in pixels @param {Color} color */
  line(from, to, width, color) {
    this.put(from, width);
    this.dot(to, 0, color);
  }

  /** A convex face, as triangles about its middle.
   * @param {Vector[]} corners anticlockwise from outside @param {Color} color
   * @param {(i: number) => boolean} isEdge whether the side from a corner to the next is outlined */
  face(corners, color, isEdge) {
    const middle = scaled(corners.reduce((sum, corner) => plus(sum, corner)), 1 / corners.length);
    const normal = unit(cross(minus(corners[0], middle), minus(corners[1], middle)));
    const vertex = (/** @type {Vector} */ place, /** @type {number} */ inward) => {
      this.put(place, inward);
      this.dot(normal, 0, color);
    };
    corners.forEach((corner, i) => {
      const inward = isEdge(i) ? 0 : 1;
      vertex(middle, 1);
      vertex(corner, inward);
      vertex(corners[(i + 1) % corners.length], inward);
    });
  }

  /** @param {Vector} center @param {Vector[]} axes right-handed, each half a side long @param {Color} color */
  solid(center, axes, color, straight = 0, marking = Marking.none) {
    this.put(center, straight);
    for (const axis of axes) this.put(axis, marking);
    this.put(color, color[3]);
  }
}

export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.instances = gl.createBuffer();
    this.programs = Object.fromEntries(Object.entries(sources).map(([name, [vertex, fragment]]) =>
      [name, this.link(projection + vertex, lighting + fragment)]));
    this.meshes = Object.fromEntries(Object.entries(meshes()).map(([name, vertices]) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
      return [name, { buffer, count: vertices.length / 7 }];
    }));
    this.projection = [1, 1, 0, 1];
    /** Whether bodies have one colour all over, as flat ones do. */
    this.unlit = false;
  }

  /** @param {string} vertex @param {string} fragment */
  link(vertex, fragment) {
    const { gl } = this, program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`a shader does not build: ${gl.getProgramInfoLog(program)}`);
    return { program, projection: gl.getUniformLocation(program, "projection"), unlit: gl.getUniformLocation(program, "unlit") };
  }

  /** @param {import("./camera.js").Camera} camera */
  begin(camera) {
    const { gl } = this;
    fitCanvas(/** @type {HTMLCanvasElement} */ (gl.canvas));
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.DEPTH_TEST);
    this.projection = [camera.width, camera.height, camera.perspective, devicePixelRatio];
  }

  /** Draws a batch and empties it.
   * @param {string} kind "dots", "lines", "faces" or the name of a mesh @param {Batch} batch
   * @param {{hides?: boolean, hidden?: boolean}} depth whether it hides what lies behind, and is hidden by what lies before */
  draw(kind, batch, { hides = true, hidden = true } = {}) {
    if (batch.used === 0) return;
    const { gl } = this, mesh = this.meshes[kind], { program, projection, unlit } = this.programs[mesh ? "solids" : kind];
    const attributes = mesh ? 5 : kind === "dots" ? 2 : 3, count = batch.used / 4 / attributes;
    gl.useProgram(program);
    gl.uniform4fv(projection, this.projection);
    gl.uniform1i(unlit, +this.unlit);
    gl.depthMask(hides);
    gl.depthFunc(hidden ? gl.LEQUAL : gl.ALWAYS);
    gl[mesh || kind === "faces" ? "enable" : "disable"](gl.CULL_FACE);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, batch.data.subarray(0, batch.used), gl.STREAM_DRAW);
    batch.used = 0;
    for (let i = 0; i < 7; i++) gl[i < attributes || mesh ? "enableVertexAttribArray" : "disableVertexAttribArray"](i);
    for (let i = 0; i < attributes; i++) {
      gl.vertexAttribPointer(i, 4, gl.FLOAT, false, 16 * attributes, 16 * i);
      gl.vertexAttribDivisor(i, +(kind !== "dots" && kind !== "faces"));
    }
    if (mesh) {
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffer);
      gl.vertexAttribPointer(5, 3, gl.FLOAT, false, 28, 0);
      gl.vertexAttribPointer(6, 4, gl.FLOAT, false, 28, 12);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, mesh.count, count);
    } else if (kind === "lines") {
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    } else {
      gl.drawArrays(kind === "faces" ? gl.TRIANGLES : gl.POINTS, 0, count);
    }
  }
}
