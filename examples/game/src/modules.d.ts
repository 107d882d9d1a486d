import "gamebake/vite/client";
