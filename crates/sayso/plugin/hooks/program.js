// `sayso hook install` writes its own path here.
export const PROGRAM = "sayso";
