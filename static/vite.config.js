import { defineConfig } from "vite";

// `npm run dev` stands in front of `rapt serve --public-url http://localhost:5173`.
const proxy = { "/api": { target: process.env.RAPT_URL ?? "http://127.0.0.1:8080", ws: true } };

const joinPage = {
  name: "join-page",
  configureServer(server) {
    server.middlewares.use((request, _response, next) => {
      if (/^\/join(\/|$)/.test(request.url)) request.url = "/join.html";
      next();
    });
  },
};

export default defineConfig({
  plugins: [joinPage],
  server: { proxy },
  build: {
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    rolldownOptions: { input: ["index.html", "join.html", "check.html", "sign-on.html"] },
  },
});
