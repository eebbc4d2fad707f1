import type { Region, View } from "../../protocol";

export type Size = Pick<Region, "width" | "height">;

/** The region to cut from the camera's picture, and the size to send it at. Mirrors `View::resolve`. */
export function resolve(view: View, camera: Size): { region: Region; size: Size } {
  const asked = view.region;
  const fits = asked && asked.x + asked.width <= camera.width && asked.y + asked.height <= camera.height;
  const region = fits && asked.width > 0 && asked.height > 0 ? asked : { x: 0, y: 0, ...camera };
  const scale = Math.min(1, view.longest_side / Math.max(region.width, region.height));
  const scaled = (side: number) => Math.max(1, Math.round(side * scale));
  return { region, size: { width: scaled(region.width), height: scaled(region.height) } };
}
