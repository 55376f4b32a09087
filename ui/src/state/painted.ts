import { useEffect, useState } from "react";

export const nextPaint = () => new Promise<void>((done) => requestAnimationFrame(() => setTimeout(done)));

/** False until the component's first frame is on screen, so that what lies out of sight can wait for the next. */
export function usePainted(): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => void nextPaint().then(() => setPainted(true)), []);
  return painted;
}
