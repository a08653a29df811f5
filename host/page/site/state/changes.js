// Each part of the page's state has one owner in this folder. An owner that has changed its part says so
// here, and then all that follows from the state is brought up to date: first the other owners, and then the views.

/** @type {(() => void)[]} */
const followers = [];
let isDue = false;

/** Has a function called after each change. It must do nothing if nothing that it follows has changed. @param {() => void} follower */
export const follow = (follower) => void followers.push(follower);

export function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const follower of followers) follower();
  });
}
