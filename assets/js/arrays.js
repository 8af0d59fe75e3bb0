// Turns the arrays that Python sends into typed arrays.

const ARRAYS = { u1: Uint8Array, i1: Int8Array, i4: Int32Array, f4: Float32Array };

export const bytes = (base64) =>
  Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

// An array with a `step` was rounded to whole multiples of it, to take fewer bytes.
export function typedArray({ dtype, shape, step }, buffer) {
  const stored = new ARRAYS[dtype](buffer);
  const array = step ? new Float32Array(stored).map((level) => level * step) : stored;
  return Object.assign(array, { columns: Number(shape?.split(",")[1]) });
}

// Turns base64 arrays into typed arrays, in place.
export function decode(value) {
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if ("bdata" in value) return typedArray(value, bytes(value.bdata).buffer);
  for (const key in value) value[key] = decode(value[key]);
  return value;
}
