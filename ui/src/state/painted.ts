import { useEffect, useState } from "react";

/** False until the component's first frame is on screen, so that what lies out of sight can wait for the next. */
export function usePainted(): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => void requestAnimationFrame(() => setTimeout(() => setPainted(true))), []);
  return painted;
}
