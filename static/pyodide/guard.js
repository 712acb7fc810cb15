// Runs first in an exported page. It is a classic script, which runs even where modules are blocked.
// The block keeps its names out of the global scope.

{
  /** The export cannot know its host, so its policy allows `http: https:`. Add a copy that allows this host only. */
  const narrowSecurityPolicy = () => {
    const policy = /** @type {HTMLMetaElement} */ (document.querySelector("meta[http-equiv=Content-Security-Policy]"));
    // In a sandboxed frame, WebKit matches 'self' against the opaque origin, so name the host too.
    // A policy cannot name every host: an IPv6 address, for example, is not valid in its grammar.
    const hostSource = /^[a-z\d.-]+(:\d+)?$/.test(location.host) ? `${location.protocol}//${location.host}` : "";
    const content = policy.content.replaceAll("http: https:", `'self' ${hostSource}`);
    policy.after(Object.assign(document.createElement("meta"), { httpEquiv: policy.httpEquiv, content }));
  };

  /** Why the module at `url` failed to load, which its error event does not say. @param {string} url */
  const diagnoseLoadError = async (url) => {
    if (location.protocol === "file:") {
      return (
        "Browsers do not run this page from a file. Put its folder on a web server, or run " +
        "“python -m http.server --bind 127.0.0.1” in the folder and open the address that it prints."
      );
    }
    const response = await fetch(url).catch(() => undefined);
    if (!response && origin === "null") {
      return (
        "The playground cannot load in this sandboxed frame. Add allow-same-origin to the frame's sandbox, " +
        "or have the file server send “Access-Control-Allow-Origin: *”."
      );
    }
    const contentType = response?.headers.get("Content-Type") ?? "no content type";
    if (response?.ok && !/(java|ecma)script/i.test(contentType)) {
      return (
        `The file server sends .js files with “${contentType}”, so browsers do not run them. ` +
        "Have it send “Content-Type: text/javascript”."
      );
    }
    return "Part of the playground did not load. Reload the page to try again.";
  };

  narrowSecurityPolicy();
  addEventListener(
    "error",
    async ({ target }) => {
      if (!(target instanceof HTMLScriptElement && target.type === "module")) return;
      const textContent = await diagnoseLoadError(target.src);
      const message = Object.assign(document.createElement("p"), { id: "load-error", role: "alert", textContent });
      document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      document.body.replaceChildren(message);
    },
    { capture: true },
  );
}
