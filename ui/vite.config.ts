import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The content security policy allows no inline fonts.
    assetsInlineLimit: 0,
    // The bundle is read from disk or loopback, so splitting it gains nothing.
    chunkSizeWarningLimit: 1200,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
