/*
 * Every number that is our own judgement and no fact of a format. All were set on generated files.
 * tests/tuning/run changes each in turn to its neutral value, and expects a test to fail.
 */
#ifndef MODEL_TUNING_H
#define MODEL_TUNING_H

/* This share of records may fail an expectation that the references do not state. */
#define STRAY_SHARE 0.1
/* Fewer records than this can agree with anything by luck. */
#define TELLING_COUNT 8
/* A count stops short if more than this share of its lists go on past it. */
#define GOING_ON_SHARE 0.34
/* A face that follows a list names no vertex further than this past the list's highest. */
#define INDEX_LEAP 16
/* A layout that explains less of a scene's bytes may be only part of the truth. */
#define LEAST_EXPLAINED 0.2
/* PC UVs that are mostly larger than this are in texels, since no texture repeats so often. */
#define MOST_REPEATS 8.0F

/* The rows of a rotation are no further from square than this, and scale by no more than this. */
#define LARGEST_COSINE 0.05
#define LARGEST_SCALE 4.0
/* A car may pass its stated box by this share of its length, as the box may omit the wheels. */
#define BOX_SLACK 0.25F
/* A wheel, or a part that could lie loose, is no larger than this share of the car's length. */
#define LARGEST_PART 0.35F
/* A wheel is at least this high for its length, or long for its height. */
#define ROUNDNESS 0.8F
/* A part lies at the origin if its middle is within this share of its own size. */
#define OFF_CENTRE 0.06F

/* The scenes that a layout is first solved on, unless they pass this
 * many bytes with their banks. */
#define SAMPLE_SCENES 8
#define SAMPLE_SIZE (8 << 20)
/* The faces or records of one scene that a candidate is tried on. */
#define SAMPLE_RECORDS 128
/* Where evidence is a matter of degree, the winner must lead by this share of its score. */
#define LEAST_MARGIN 0.05
/* A winner needs this much evidence for each record tried, where a
 * perfect record gives 1 or more. */
#define LEAST_EVIDENCE 0.3
/* The benefit of being stored as is usual, such as a translation right after its matrix. */
#define USUAL_PLACE 1.25
/* The ends of two stretches of road meet if they are within this share of the road's width. */
#define ROAD_JOIN 0.05
/* Two parts of a car meet where they have vertices within this share of its length. */
#define SEAM_WIDTH 0.0005F
/* Positions that differ by less than this share of a car's length place nothing. */
#define LEAST_MOVE 0.01F
/* A miss of this share of a box's size halves the evidence that something fits the box. */
#define HALVING_MISS 0.05

/* In an arch, the body reaches no further out than this share of its half-width. */
#define ARCH_DEPTH 0.8F
/* An arch is clear if it scores this much, where a recess under an unbroken rim scores 1. */
#define CLEAR_ARCH 0.5

#endif
