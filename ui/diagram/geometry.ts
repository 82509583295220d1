export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A link as drawn. `label` is the middle of its label, and `tip` the point of its arrow. */
export interface Wire {
  path: string;
  label: Point;
  tip: Point;
}

export function middleOf(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function boundsOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** A curve that runs downward through each point. */
export function downwardCurve(points: Point[]): string {
  return points.map(({ x, y }, index) => {
    if (!index) return `M${x},${y}`;
    const previous = points[index - 1];
    const half = (previous.y + y) / 2;
    return `C${previous.x},${half} ${x},${half} ${x},${y}`;
  }).join("");
}

/** Straight lines through the points, with rounded corners. */
export function roundedLine(points: Point[], radius = 12): string {
  return points.map((corner, index) => {
    if (!index || index === points.length - 1) return `${index ? "L" : "M"}${corner.x},${corner.y}`;
    const toward = (other: Point): string => {
      const length = Math.hypot(other.x - corner.x, other.y - corner.y) || 1;
      const share = Math.min(radius / length, 0.5);
      return `${corner.x + (other.x - corner.x) * share},${corner.y + (other.y - corner.y) * share}`;
    };
    return `L${toward(points[index - 1])}Q${corner.x},${corner.y} ${toward(points[index + 1])}`;
  }).join("");
}
