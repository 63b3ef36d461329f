// The one script: it defines <unmix-lab> on any page, and runs the site only on Unmix's own.
import { isSite, script } from "./embed/home.js";
import { keepForOffline } from "./offline/register.js";
import "./frame/lab-element.js";

// A downloaded demo opens on its own experiment.
if (script?.dataset.link && !location.hash) history.replaceState(null, "", script.dataset.link);
if (isSite) void import("./main.js");
if (script?.src && (isSite || script.hasAttribute("data-offline"))) void keepForOffline(script.src);
