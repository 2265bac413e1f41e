import type { Severity } from "../../api/generated";
import { count } from "./grammar";

/** The station writes in English. Other languages put their own words before some of its messages. */
const GISTS: Partial<Record<string, string>> = {};

export const plan = {
  /** By a problem's code. */
  problems: GISTS,
  /** By the option that a question about a file sets. */
  questions: GISTS,
  files: {
    new: "New",
    sample: "Sample",
    open: "Open",
    missionName: "Mission name",
    newName: "New mission",
    defaultName: "mission",
    planName: (mission: string) => `${mission} plan`,
    missionKind: "Missions and shapes",
    elevationKind: "Elevation files",
    saved: (name: string) => `Saved ${name}`,
    opened: (name: string, shapes: number) => `Opened ${name}: ${count(shapes, "shape")}`,
    added: (name: string, shapes: number) => `Added ${count(shapes, "shape")} from ${name}`,
    elevationLoaded: (name: string) => `Ground heights now come from ${name}`,
    unreadable: (name: string) => `${name} was not opened. Your mission is unchanged.`,
    openFailed: "Nothing was opened.",
    saveFailed: "The mission was not saved.",
    exportFailed: "The plan was not exported.",
    draftFailed: "Your latest changes are not autosaved.",
    draftUnreadable: "The autosaved mission cannot be read, so the sample is open instead.",
    dropHere: "Drop a mission, shapes or an elevation file",
    unsaved: {
      title: "Replace the open mission?",
      body: "It has changes that are not saved. Undo can bring it back until you close ARTEX.",
      discard: "Replace",
      saveFirst: "Save first",
    },

    add: "Add from file",
    save: "Save",
    library: "Library",
    export: "Export",
    field: "Prepare for the field",
    exportTitle: "Export the plan",
    notSaved: "Not saved",
    settingsKept: "The file’s own flight settings were not taken. Open it to use them.",
    answerFirst: "Pick an answer first.",
    typedAnswer: "Or type it",
    giveRoles: (n: number) => `This file holds ${count(n, "shape")}. Say what each is for; you can change it later.`,
    roleOf: (name: string) => `Role of ${name}`,
    allOf: {
      polygon: (n: number) => `All ${n} areas`,
      line: (n: number) => `All ${n} lines`,
      point: (n: number) => `All ${n} points`,
    },
    report: "Not carried over as it was",
    takings: { add: "Add to this mission", open: "Open as a mission" },
  },

  library: {
    title: "Mission library",
    none: "The library is empty",
    noneHint: "Missions saved here are shared with everyone on this board.",
    add: "Add the open mission",
    update: "Save my changes",
    saved: (name: string) => `Saved “${name}” in the library`,
    savedBeside: "Someone else changed it meanwhile. Theirs is kept, and yours is saved beside it.",
    copy: "saved beside another’s changes",
    confirmDelete: (name: string) => ({
      title: `Delete “${name}” from the library?`,
      body: "It is deleted for everyone on this board. Jobs already posted are not affected.",
      action: "Delete",
    }),
  },
  fieldPack: {
    purpose:
      "Stores the terrain and the map around this mission, so that it works with no internet. You can then write all of it to one file, and open that on another laptop.",
    noMap: "No map, terrain only",
    noneStorable: "OpenStreetMap does not allow downloading an area. Add a map that does under Settings, Maps.",
    store: "Store on this computer",
    write: "Write a file to carry",
    outcome: (stored: number, missing: number) => `${stored} stored, ${missing > 0 ? missing : "nothing"} missing`,
  },
  plan: {
    title: "Plan",
    planning: "Planning…",
    failed: (cause: string) => `No plan: ${cause}`,
    severity: { blocking: "Blocking", warning: "Warning" } satisfies Record<Severity, string>,
    showPlace: "Show the place",
    sortie: (aircraft: string, n: number) => `${aircraft}, sortie ${n}`,
    sortieShort: (aircraft: string, n: number) => `${aircraft}·${n}`,
    sortieDetails: (name: string, time: string, distance: string, battery: string) =>
      `${name}: ${time}, ${distance}, ${battery} of a battery`,

    blocked: "This cannot be flown yet",
    noProblems: "The plan keeps to every limit of this mission.",
    panels: { shapes: "Shapes", flight: "Flight", fleet: "Fleet" },
    views: { timeline: "Timeline", profile: "Profile", points: "Points", problems: "Problems" },
    totals: { time: "Time", distance: "Distance", batteries: "Batteries", photos: "Photos", spray: "Spray" },
    cures: {
      scan: "Draw a field",
      waypoint: "Draw a route",
      launch_site: "Place the launch site",
      flat: "The ground is flat",
      tiles: "Download terrain",
      elevation: "Load elevation",
    },
  },

  profile: {
    sortie: "Sortie",
    along: "Distance along the sortie",
    clearance: "Clearance limit",
    lowest: (height: string, along: string) => `Lowest: ${height} above the ground, at ${along}`,
    reading: (along: string, height: string, ground: string) =>
      `At ${along}: ${height} above the ground, which is at ${ground}`,
  },
  launch: {
    title: "Fly this plan",
    rehearse: "Rehearse",
    schedule: "Fly or schedule…",
    simulators: "Simulators",
    speedup: "Speed-up",
    safe: "Only simulators fly a rehearsal.",
    failed: "The rehearsal did not start.",
    obstacles: {
      drawing: "Finish drawing first.",
      plan: "There is no plan to fly yet.",
      database: "Waiting for the database.",
    },
  },
  schedule: {
    title: (name: string) => `Fly “${name}”`,
    crews: {
      live: {
        label: "Real aircraft",
        hint: "Each take-off waits for your clearance, unless the aircraft is set to launch unattended.",
      },
      simulated: { label: "Simulators", hint: "Those that have joined this board as workers." },
    },
    kinds: { now: "Now", at: "At a time", repeat: "On several days" },
    start: "Start",
    startIn: (zone: string) => `Start (${zone})`,
    end: "Latest launch (optional)",
    firstDay: "First day",
    lastDay: "Last day",
    zone: "Time zone",
    addPeriod: "Another time of day",
    dropPeriod: "Remove this time",
    conditions: "Only if…",
    conditionsHint: "The job waits for these from its start until its latest launch, so give that time too.",
    any: "Any",
    post: "Post the job",
    postLive: "Post the LIVE job",
    failed: "The job was not posted.",
  },
};
