import gamebake from "gamebake/vite";
import { defineConfig } from "vite";

export default defineConfig({ base: "./", plugins: [gamebake()] });
