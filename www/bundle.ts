// The one script: it defines <unmix-lab> on any page, and runs the site only on Unmix's own.
import { isSite } from "./embed/home.js";
import "./ui/lab-element.js";

if (isSite) void import("./main.js");
