//! Names that mean something to the game, from its published API, essentials and survival sources.
//! A mod that uses one has made no mistake, even if nothing here reads it.

/// The folders below `assets/DOMAIN`.
pub(super) const CATEGORIES: &str = "blocktypes compatibility config dialog entities itemtypes lang music patches \
    recipes shaderincludes shaders shapes sounds textures worldgen worldproperties";

/// Those that are not simulated here.
pub(super) const BEHAVIOURS: &str = "activitydriven aimingaccuracy antlergrowth armorstandinventory attachable \
    bodytemperature boss bossErel breathe collectitems commandable conversable creaturecarrier deaddecay drunktyping \
    entityStateTags extraskinnable gait goalai grow harvestable hidewatersurface hunger idleanimations interpolateposition milkable \
    mortallywoundable mouthinventory multiply multiplybase nametag openablecontainer ownable passivephysicsmultibox \
    pettable placeblock playerinventory playerphysics playerrevivable reviveondeath rideable rideableaccessories \
    ripharvestable ropetieable seatable selectionboxes seraphinventory temporalStabilityAffected tiredness \
    villagerinventory writingsurface";

/// Those that are built in here.
pub(super) const TASKS: &str = "butterflywander fishmovefast fishoutofwater fleeentity flycircle flycircleifentity \
    flycircletarget flydiveattack flyswoopattack flywander getoutofwater idle lookaround meleeattack seekblockandlay \
    seekentity seekfoodandeat stayclosetoentity stayinrange wander";

/// The tasks whose keys are all either read here or in [`TASK_KEYS`].
pub(super) const TASKS_WITH_KNOWN_KEYS: &str = "fleeentity idle meleeattack seekentity wander";

pub(super) const TASK_KEYS: &str = "aiCreatureType animation animationSpeed attackAngleRangeDeg \
    belowTempSeekingRange belowTempThreshold damageTier damageType entityLightLevelType extraTargetDistance \
    finishSound friendlyTarget id instafleeOnDamageChance intelligentFlee knockbackStrength leapAnimation \
    leapAtTarget leapChance leapHeightMul maxcooldown maxCooldownHours maxCooldownMs mincooldown minCooldownHours \
    minCooldownMs preferredLightLevel reverseTagsCheck searchType skipEntityTags sound soundChance soundRange \
    soundRepeatMs soundStartMs tagsAppliedToEntity tamingGenerations targetDistance targetOnlyInteractableEntities \
    timeoutSec triggerEmotionState";

pub(super) fn has(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}
