"""Invented creatures, in the layouts that books and blogs use."""

LURKER = """\
Marsh Lurker
It waits under the reeds for whatever comes to drink, and drags it down.
ST: 20 HP: 24 Speed: 6.25
DX: 13 Will: 11 Move: 7 (Water Move 9)
IQ: 4 Per: 12
HT: 12 FP: 12 SM: +1
Dodge: 10 Parry: N/A DR: 4 (Tough Skin)
Bite (14): 2d+1 cutting + follow-up 1d toxic (HT-2 to resist). Reach C.
Tail Lash (12): 2d crushing or 1d+2 large piercing. Knocks boats over. Reach 1, 2.
Bog Spit (15): 1d-1(2) corrosion. Ranged, with Acc 3, 1/2D 10, Max 20.
Traits: Amphibious; Bad Temper (9); Combat Reflexes; Injury Tolerance (No Blood; No Neck); \
Night Vision 5; Quadruped; Striking ST 2.
Skills: Brawling-14; Innate Attack (Breath)-15; Stealth-13 (15 in reeds).
Class: Dire Animal.
Notes: The young have ST 12, DX 14, and no venom.
"""

SERGEANT = """\
Toll Sergeant (75 points)

ST 12 [20]; DX 11 [20]; IQ 12 [40]; HT 12 [20].
Damage 1d-1/1d+2; BL 29 lbs.; HP 12 [0]; Will 11 [-5]; Per 10 [-10]; FP 12 [0].
Basic Speed 5.75 [0]; Basic Move 5 [0]; Dodge 8; Parry 11 (Broadsword); Block 10.
DR 4* on torso (2 vs. crushing), 1 (limbs)

Advantages: Combat Reflexes [15]; Enhanced Parry 1 (Broadsword) [5]; Magery 2 [25]; \
Outdoorsman 2 [20].
Disadvantages: Greed (12) [-15]; Duty (Toll house; 12 or less) [-10].
Skills: Broadsword (A) DX+2 [8]-13; Guns/TL4 (Musket) (E) DX+1 [2]-12; Shield (E) DX+1 [2]-12; \
Toll Lore (IQ/A) 13 [4]; Fast-Draw (Sword)-12; Tracking-12.
Spells: Ignite Fire-12, Light-13.
Equipment: Broadsword (1d+3 cut, Reach 1 / 1d cr, Reach 1); \
Musket (4d pi++, Acc 2, Range 100/1,500, RoF 1); mail shirt.
"""
