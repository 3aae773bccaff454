// A replay's frames are coloured as they are written, when the range of the later ones is not known. This gives them all one scale.

/** The colour of each value on a scale: that of the nearest of its own values.
 * @template Color @param {ArrayLike<number>} values @param {ArrayLike<number>} scaleValues @param {ArrayLike<Color>} scaleColors */
export function recolored(values, scaleValues, scaleColors) {
  return Array.from(values, value => {
    let nearest = 0;
    for (let i = 1; i < scaleValues.length; i++) {
      if (Math.abs(scaleValues[i] - value) < Math.abs(scaleValues[nearest] - value)) nearest = i;
    }
    return scaleColors[nearest];
  });
}

/** A world's images in the colours of a later frame. @param {import("./wire.js").World} world @param {import("./wire.js").World} later */
export function recoloredImages({ primitives, shadings }, later) {
  return Object.fromEntries(Object.entries(primitives.images).map(([index, image], layer) => {
    const own = shadings[layer], scale = later.shadings[layer];
    if (!own?.values.length || !scale?.values.length) return [index, image];
    const colors = recolored(own.values, scale.values, scale.colors);
    const byOwnColor = new Map(Array.from(own.colors, (color, i) => [color, colors[i]]));
    return [index, { ...image, colors: image.colors.map(color => byOwnColor.get(color) ?? color) }];
  }));
}
