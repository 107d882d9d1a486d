// Lets main.tsx import style sheets, which esbuild bundles into studio.css.
declare module "*.css";
