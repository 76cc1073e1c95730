// Prints the validator's messages about one .glb file, as JSON.
const fs = require("node:fs");
const { validateBytes } = require("gltf-validator");

validateBytes(new Uint8Array(fs.readFileSync(process.argv[2]))).then((report) =>
  console.log(JSON.stringify(report.issues.messages)),
);
