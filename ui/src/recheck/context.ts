import { createContext } from "react";
import type { RecheckPage } from "../generated";

/** What today's files make of the open delegation's findings. A report has no files to ask. */
export const RecheckContext = createContext<RecheckPage | null | undefined>(undefined);
