// Says so if the browser is too old for the page. It uses nothing that such a browser lacks.

(() => {
  // The smallest module that uses a vector.
  const VECTORS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
  const canSolve = typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array(VECTORS));
  // It is about as new as the newest JavaScript that the page uses.
  const canRun = "findLast" in Array.prototype;
  if (!canRun || (self.SITE && !canSolve)) document.documentElement.className = "unsupported";
})();
