export default {
  base: "./",
  // The engine and three.js are each over Vite's threshold.
  build: { emptyOutDir: true, chunkSizeWarningLimit: 4000 },
};
